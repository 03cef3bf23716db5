"""The WSGI application, and a client that reaches it without a socket."""

from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import httpx
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.utils.http import parse_header_parameters


def _is_utf8(content_type: str) -> bool:
    """Django decodes by any codec that a request names, and some yield what is not text."""
    try:
        _, parameters = parse_header_parameters(content_type)
    except (LookupError, ValueError):
        return False
    # Java's HTTP clients label forms ISO-8859-1 by default.
    return parameters.get("charset", "utf-8").lower() in ("utf-8", "utf8", "us-ascii", "iso-8859-1")


@cache
def application() -> WSGIApplication:
    handler = WSGIHandler()

    def app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not _is_utf8(environ.get("CONTENT_TYPE", "")):
            start_response("415 Unsupported Media Type", [("Content-Type", "application/json")])
            return [b'{"error": "bad_content_type", "message": "Text must be UTF-8."}']
        # A public instance is only ever reached through a proxy that ends TLS.
        environ["wsgi.url_scheme"] = "http" if settings.IS_LOCAL else "https"
        return handler(environ, start_response)

    return app


def in_process_client() -> httpx.Client:
    return httpx.Client(transport=httpx.WSGITransport(application()), base_url=settings.PUBLIC_URL)
