from django.urls import include, path

from voicesig.pages import downloads, drafting, keys, listing, overview, recordings, signing

_request_patterns = [
    path("", overview.page, name="request"),
    path("people", drafting.people, name="people"),
    path("terms", drafting.terms, name="terms"),
    path("review", drafting.review, name="review"),
    path("delete", drafting.delete, name="delete"),
    path("again", listing.upload, name="upload_again"),
    path("void", overview.void, name="void"),
    path("parties/<uuid:party_id>/remind", overview.remind, name="remind"),
    path("parties/<uuid:party_id>/correct", overview.correct, name="correct"),
    path("parties/<uuid:party_id>/recording", recordings.page, name="recording"),
    path("parties/<uuid:party_id>/sealed", recordings.sealed, name="sealed"),
    path("parties/<uuid:party_id>/share", recordings.share, name="share"),
    path("pages/<int:number>", downloads.page, name="page"),
    path("crop", downloads.crop, name="crop"),
    path("document.pdf", downloads.pdf, name="pdf"),
    path("audit.pdf", downloads.audit, name="audit"),
    path("bundle.zip", downloads.bundle, name="bundle"),
    path("sign", signing.page, name="sign"),
    path("sign/consent", signing.consent, name="consent"),
    path("sign/prepare", signing.prepare, name="prepare"),
    path("sign/submit", signing.submit, name="submit"),
    path("decline", signing.decline, name="decline"),
]

app_name = "documents"
urlpatterns = [
    path("", listing.home, name="home"),
    path("new", listing.upload, name="upload"),
    path("keys/", keys.page, name="keys"),
    path("keys/register", keys.register, name="register_key"),
    path("keys/shares", recordings.shares_due, name="shares"),
    path("keys/<uuid:key_id>/wrap", keys.wrap, name="wrap_key"),
    path("keys/<uuid:key_id>/retire", keys.retire, name="retire_key"),
    path("keys/<uuid:key_id>/report", keys.report, name="report_key"),
    path("certificates/<slug:serial>.pem", keys.certificate, name="certificate"),
    path("<uuid:request_id>/", include(_request_patterns)),
]
