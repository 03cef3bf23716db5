"""The console's views. Each only reads, and logs that it did."""
