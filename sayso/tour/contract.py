"""A short contract for the tour to sign."""

from io import BytesIO
from textwrap import wrap

import pikepdf

TITLE = "Consulting Agreement"
_CLAUSES = (
    'This agreement is between Harbor Books Inc. ("Client") and Willow Design LLC ("Consultant").',
    "1. Work. The Consultant will design the Client's spring catalogue.",
    "2. Fee. The Client will pay a fee of 15,000 USD once the catalogue is delivered.",
    "3. Start. The start date is 1 March 2027.",
    "4. Ownership. Once the fee is paid, the catalogue belongs to the Client.",
)


def contract_pdf() -> bytes:
    lines = [line for clause in _CLAUSES for line in (*wrap(clause, 85), "")]
    body = b"".join(pikepdf.String(line).unparse() + b" ' " for line in lines)
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        font = {"/Type": pikepdf.Name.Font, "/Subtype": pikepdf.Name.Type1}
        helvetica = pikepdf.Dictionary({**font, "/BaseFont": pikepdf.Name.Helvetica})
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=helvetica))
        page.Contents = pdf.make_stream(
            b"BT /F 22 Tf 72 700 Td (%s) Tj /F 11 Tf 16 TL 0 -24 Td %s ET" % (TITLE.encode(), body)
        )
        pdf.save(output := BytesIO())
    return output.getvalue()
