"""The WSGI application, and a client that reaches it without a socket."""

from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import httpx
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler


@cache
def application() -> WSGIApplication:
    handler = WSGIHandler()

    def app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # A public instance is only ever reached through a proxy that ends TLS.
        environ["wsgi.url_scheme"] = "http" if settings.IS_LOCAL else "https"
        return handler(environ, start_response)

    return app


def in_process_client() -> httpx.Client:
    return httpx.Client(transport=httpx.WSGITransport(application()), base_url=settings.PUBLIC_URL)
