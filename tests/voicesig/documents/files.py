"""Small PDFs and Word documents, made to order."""

import textwrap
import zipfile
from io import BytesIO
from xml.sax.saxutils import escape

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Array, Dictionary, Name
from PIL import Image

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def fonts():
    face = Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding
    )
    return Dictionary(Font=Dictionary(Helv=face))


def shown(text, x, y, size=11):
    return f"BT /Helv {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n".encode()


def drawn(*contents):
    """A PDF with a Letter page for each content stream."""
    pdf = pikepdf.new()
    resources = pdf.make_indirect(fonts())
    for content in contents:
        page = pdf.add_blank_page()
        page.Resources, page.Contents = resources, pdf.make_stream(content)
    return pdf


def typeset(text, *, columns=90):
    """Lines that start with "# " are large, and a tab starts a table's second column."""
    pages, y = [b""], 730
    for paragraph in text.splitlines():
        size = 18 if paragraph.startswith("# ") else 11
        first, _, second = paragraph.removeprefix("# ").partition("\t")
        width = min(columns, 75) if first.isupper() else columns  # Capitals would run off the page.
        for line in textwrap.wrap(first, width * 11 // size) or [""]:
            if y < 60:
                pages, y = [*pages, b""], 730
            pages[-1] += shown(line, 60, y, size) + (shown(second, 240, y) if second else b"")
            y -= size * 1.4
    return drawn(*pages)


def plain():
    return drawn(shown("Terms of the deal", 72, 700))


def saved(pdf, **options):
    pdf.save(output := BytesIO(), **options)
    return output.getvalue()


def annotate(pdf, subtype, rect=(100, 500, 300, 520), **entries):
    annotation = Dictionary(
        Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=list(rect), **entries
    )
    page = pdf.pages[0].obj
    page.Annots = Array([*page.get("/Annots", []), annotation])
    return page.Annots[-1]


def add_field(pdf, kind="Tx", rect=(100, 500, 300, 520), **entries):
    form = pdf.Root.get("/AcroForm", Dictionary(Fields=[], DR=fonts(), DA="/Helv 11 Tf 0 g"))
    name = f"field{len(form.Fields)}"
    field = pdf.make_indirect(annotate(pdf, "Widget", rect, FT=Name(f"/{kind}"), T=name, **entries))
    pdf.pages[0].Annots[-1] = field
    form.Fields.append(field)
    pdf.Root.AcroForm = form
    return field


def form_stream(pdf, content):
    return pdf.make_stream(content, Subtype=Name.Form, BBox=[0, 0, 200, 20], Resources=fonts())


def text_of(pdf):
    document = pdfium.PdfDocument(pdf)
    text = " ".join(page.get_textpage().get_text_range() for page in document)
    document.close()
    return " ".join(text.split())


def opened(picture):
    return Image.open(BytesIO(picture)).convert("RGB")


def ink(picture):
    """The edges of all that is dark, as fractions of the picture. None if nothing is."""
    image = opened(picture)
    edges = image.convert("L").point(lambda shade: 255 * (shade < 160)).getbbox()
    return edges and [edge / side for edge, side in zip(edges, image.size * 2, strict=True)]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def word_field(instruction, result):
    """A field with its instruction in pieces, as Word often writes it."""
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    pieces = "".join(
        f'<w:r><w:instrText xml:space="preserve">{escape(piece)}</w:instrText></w:r>'
        for piece in (instruction[:3], instruction[3:])
    )
    return begin + pieces + separate + run(result) + end


def docx(*paragraphs, relationships=(), parts=None, prologue=""):
    """`relationships` holds (kind, target, mode), and they are named r0, r1 and so on."""

    def listed(entries):
        rows = "".join(
            f'<Relationship Id="r{n}" Type="{RELATIONSHIP}/{kind}" Target="{target}" '
            f'TargetMode="{mode}"/>'
            for n, (kind, target, mode) in enumerate(entries)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{rows}</Relationships>'

    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    members = {
        "[Content_Types].xml": (
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="png" ContentType="image/png"/>'
            '<Override PartName="/word/document.xml" ContentType="application/'
            'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
        ),
        "_rels/.rels": listed([("officeDocument", "word/document.xml", "Internal")]),
        "word/_rels/document.xml.rels": listed(relationships),
        "word/document.xml": (
            f'{prologue}<w:document xmlns:w="{WORD}" xmlns:r="{RELATIONSHIP}">'
            f"<w:body>{body}</w:body></w:document>"
        ),
    }
    return zipped(members | (parts or {}))


def word_picture(reference):
    """`reference` is the attribute that names its relationship, such as r:embed="r0"."""
    drawing = "http://schemas.openxmlformats.org/drawingml/2006"
    size = 'cx="900000" cy="900000"'
    return (
        f'<w:r><w:drawing xmlns:wp="{drawing}/wordprocessingDrawing" xmlns:a="{drawing}/main" '
        f'xmlns:pic="{drawing}/picture"><wp:inline><wp:extent {size}/><wp:docPr id="1" name="p"/>'
        f'<a:graphic><a:graphicData uri="{drawing}/picture"><pic:pic><pic:nvPicPr>'
        '<pic:cNvPr id="1" name="p"/><pic:cNvPicPr/></pic:nvPicPr>'
        f"<pic:blipFill><a:blip {reference}/></pic:blipFill><pic:spPr><a:xfrm><a:ext {size}/>"
        '</a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic></a:graphicData></a:graphic>'
        "</wp:inline></w:drawing></w:r>"
    )


def zipped(members):
    with zipfile.ZipFile(output := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()
