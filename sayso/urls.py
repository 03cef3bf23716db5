from django.conf import settings
from django.urls import include, path

from sayso import pages
from sayso.demo import provider, shortcuts
from sayso.mail import mailbox

urlpatterns = [
    path("", pages.front, name="front"),
    path("verifier/", include("verifier.urls")),
    path("", include("bca.urls")),
    path("api/", include("voicesig.api.urls")),
    path("", include("voicesig.verification.urls")),
    path("documents/", include("voicesig.pages.urls")),
    path("", include("idp.urls")),
]
if settings.USES_MAILBOX:
    urlpatterns += [path("mailbox/<str:token>", mailbox.page, name="mailbox")]
if settings.IS_LOCAL:
    urlpatterns += [
        path("demo/", provider.home, name="demo"),
        path("demo/sign-in", provider.sign_in, name="demo_sign_in"),
        path("demo/callback", provider.callback, name="demo_callback"),
        path("demo/sign-out", provider.sign_out, name="demo_sign_out"),
    ]
if settings.IS_DEMO:
    urlpatterns += [
        path("demo/sample-voice", shortcuts.sample_voice),
        path("demo/as/<str:token>", shortcuts.sign_in_by_link, name="demo_link"),
    ]

handler403 = pages.forbidden
handler404 = pages.not_found
