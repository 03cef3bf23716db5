"""Why a document was refused."""

from common.errors import SaysoError


class DocumentError(SaysoError):
    code = "bad_document"


class UnsupportedDocumentError(DocumentError):
    code = "document_unsupported"


class DamagedDocumentError(DocumentError):
    code = "document_damaged"


class DocumentTooLargeError(DocumentError):
    code = "document_too_large"
    status = 413


class DocumentTooComplexError(DocumentError):
    code = "document_too_complex"


class ProtectedDocumentError(DocumentError):
    code = "document_protected"


class AlreadySignedError(DocumentError):
    code = "document_already_signed"


class UnfixableContentError(DocumentError):
    """What the document shows cannot be made to stay as it is."""

    code = "document_not_fixed"


class NoConverterError(DocumentError):
    code = "docx_unavailable"


class NoSuchPageError(DocumentError):
    code = "no_such_page"
    status = 404


class WorkersBusyError(SaysoError):
    code = "documents_busy"
    status = 503
