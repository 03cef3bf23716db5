"""Documents to draw on, and two independent viewers to look at the result."""

import shutil
import subprocess
from datetime import date
from io import BytesIO

import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageChops

from voicesig.typesetting import stamp

NAMES = [
    "王測試",
    "محمد عبد السلام",
    "Zoë 😀",
    "👩🏽\u200d💻",
    "김민준",
    "क्षितिज श्रीवास्तव",
    "สมชาย น้ำใจดี",
    "שרה כהן",
    "Дмитрий Ёлкин",
    "Γιώργος",
    "Nguyễn Thị Hường",
]


def a_stamp(name="Ada Lovelace", **changes):
    usual = {
        "email": "ada@example.org",
        "by_voice": True,
        "day": date(2031, 5, 4),
        "reference": "3f2b8c1e-77aa-4f0e-9d51-0c6e5ab41f90",
        "width_pt": 220,
        "height_pt": 66,
    }
    return stamp(name=name, **usual | changes)


def saved(pdf, **options):
    output = BytesIO()
    pdf.save(output, **options)
    return output.getvalue()


def blank(pages=1, size=(612, 792), **attributes):
    pdf = pikepdf.new()
    for _ in range(pages):
        page = pdf.add_blank_page(page_size=size)
        for key, value in attributes.items():
            page.obj[f"/{key}"] = value
    return saved(pdf)


def _poppler(program, pdf, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], input=pdf, capture_output=True, check=True)
    return done.stdout


def poppler_text(pdf):
    return _poppler("pdftotext", pdf, "-", "-").decode()


def pdfium_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_range() for page in document]


def poppler_picture(pdf, page=0, scale=1):
    pages = ["-f", str(page + 1), "-l", str(page + 1)]
    picture = _poppler("pdftoppm", pdf, "-cropbox", "-r", str(72 * scale), *pages, "-")
    return Image.open(BytesIO(picture)).convert("RGB")


def pdfium_picture(pdf, page=0, scale=1):
    with pypdfium2.PdfDocument(pdf) as document:
        document.init_forms()
        return document[page].render(scale=scale).to_pil().convert("RGB")


VIEWERS = [pdfium_picture, poppler_picture]


def changed_area(before, after):
    """Left, top, right and bottom, in pixels."""
    return ImageChops.difference(before, after).getbbox()


def inked_area(picture):
    return changed_area(Image.new("RGB", picture.size, "white"), picture)


def text_areas(pdf):
    """For each page, the box of each character: left, bottom, right, top. None is clipped."""
    with pypdfium2.PdfDocument(pdf) as document:
        texts = [page.get_textpage() for page in document]
        return [[text.get_charbox(n) for n in range(text.count_chars())] for text in texts]
