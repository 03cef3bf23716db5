"""What Sayso takes. Past these it refuses at once, and below them its cost is linear."""

MIB = 2**20

MAX_BYTES = 25 * MIB
MAX_PAGES = 1000
MIN_SIDE_PT = 36
MAX_SIDE_PT = 7200  # 100 inches: room for plans, and for photos placed at a point per pixel.
MAX_IMAGE_PIXELS = 150_000_000  # A3 at 800 dpi.
MAX_PART_BYTES = 64 * MIB  # One stream of a PDF or one member of a DOCX, unpacked.
MAX_UNPACKED_BYTES = 256 * MIB
