"""A contract of any length: the tour's, followed by pages full of text."""

import random
from functools import cache
from io import BytesIO

import pikepdf

from sayso.tour.contract import contract_pdf

_WORDS = "the a each party shall may not deliver keep notice written goods work under this schedule"
_LINES_PER_PAGE, _WORDS_PER_LINE = 45, 15


@cache
def long_contract(pages: int) -> bytes:
    chance, words = random.Random(pages), _WORDS.split()  # noqa: S311
    with pikepdf.open(BytesIO(contract_pdf())) as pdf:
        resources = pdf.make_indirect(pdf.pages[0].Resources)
        for _ in range(pages - 1):
            lines = (chance.choices(words, k=_WORDS_PER_LINE) for _ in range(_LINES_PER_PAGE))
            text = " ".join(f"({' '.join(line)}.) '" for line in lines)
            page = pdf.add_blank_page()
            page.Resources = resources
            page.Contents = pdf.make_stream(f"BT /F 11 Tf 14 TL 72 730 Td {text} ET".encode())
        pdf.save(output := BytesIO())
    return output.getvalue()
