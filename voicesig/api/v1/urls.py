from django.urls import include, path

from voicesig.api.v1 import downloads, views

request_patterns = [
    path("send", views.Send.as_view()),
    path("void", views.Void.as_view()),
    path("parties/<uuid:party_id>/remind", views.Remind.as_view()),
    path("parties/<uuid:party_id>/correct", views.Correct.as_view()),
    path("events", views.Events.as_view()),
    path("original.pdf", downloads.Original.as_view()),
    path("signed.pdf", downloads.SignedPdf.as_view()),
    path("audit-certificate.pdf", downloads.AuditCertificate.as_view()),
    path("bundle.zip", downloads.Bundle.as_view()),
]

urlpatterns = [
    path("requests", views.Requests.as_view()),
    path("requests/<uuid:request_id>", views.OneRequest.as_view()),
    path("requests/<uuid:request_id>/", include(request_patterns)),
]
