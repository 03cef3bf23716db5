"""A request's files. They are rows, so that they commit together with the state they belong to."""

from django.utils.text import slugify

from voicesig.requests.models import SigningRequest

DOCUMENT = "document"  # The upload while it is a draft, and from then on the original.
AUDIT_CERTIFICATE = "audit-certificate"


def put(request: SigningRequest, name: str, content: bytes) -> None:
    remove(request, name)
    request.files.create(name=name, content=content)


def find(request: SigningRequest, name: str) -> bytes | None:
    content: bytes | None = (
        request.files.filter(name=name).values_list("content", flat=True).first()
    )
    return content


def get(request: SigningRequest, name: str) -> bytes:
    return bytes(request.files.get(name=name).content)


def remove(request: SigningRequest, *names: str) -> None:
    request.files.filter(name__in=names).delete()


def current_pdf(request: SigningRequest) -> bytes:
    names = [DOCUMENT, *(_revision(n + 1) for n in range(request.revisions))]
    contents = dict(request.files.filter(name__in=names).values_list("name", "content"))
    return b"".join(contents[name] for name in names)


def append_revision(request: SigningRequest, *, before: bytes, after: bytes) -> None:
    """Store only what was added. The caller holds the request's lock."""
    if not after.startswith(before):
        raise ValueError("A revision may only append to the document.")
    request.revisions += 1
    request.files.create(name=_revision(request.revisions), content=after[len(before) :])
    request.save(update_fields=["revisions"])


def download_name(request: SigningRequest, ending: str) -> str:
    return f"{slugify(request.title, allow_unicode=True)[:60] or 'document'}-{ending}"


def _revision(number: int) -> str:
    return f"revision-{number}"
