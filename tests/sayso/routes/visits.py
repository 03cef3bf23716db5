"""Listing every route, and seeing what one request to it does."""

import re
import runpy
import sqlite3
from dataclasses import dataclass

from django.conf import settings
from django.db import connection
from django.test import Client, override_settings
from django.urls import URLResolver
from django.utils.regex_helper import normalize

from sayso import urls

# The key pages read this before they ask who sent it. To a form it is an empty one.
_BODY = '{"signing_jwk": {}, "decryption_jwk": {}, "proof": ""}'
_WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)', re.IGNORECASE)


@dataclass(frozen=True)
class Route:
    name: str  # Or its pattern, if it has none.
    template: str  # Like "/things/%(pk)s".


def every_url():
    """Return what the root URLconf defines, with the routes that only a demo has."""
    with override_settings(IS_DEMO=True):
        return runpy.run_path(urls.__file__)


def routes_in(patterns, namespace="", pattern="", template="/"):
    for each in patterns:
        whole = pattern + str(each.pattern)
        address = template + normalize(each.pattern.regex.pattern)[0][0]
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes_in(each.url_patterns, inner, whole, address)
        else:
            yield Route(namespace + each.name if each.name else whole, address)


@dataclass(frozen=True)
class Answer:
    status: int
    location: str
    written: frozenset[str]  # Tables.

    @property
    def asks_to_sign_in(self):
        return self.location.startswith("/accounts/login/")


class Visits:
    """Every request meets the database as it was at first. No CSRF check hides a missing guard."""

    def __init__(self):
        self._client = Client(SERVER_NAME=settings.PUBLIC_HOST, raise_request_exception=False)
        self._start = sqlite3.connect(":memory:")
        connection.connection.backup(self._start)

    def ask(self, method, address, session):
        self._client.cookies.clear()
        if session:
            self._client.cookies[settings.SESSION_COOKIE_NAME] = session
        written = set()

        def note(execute, sql, *more):
            result = execute(sql, *more)
            if (write := _WRITE.match(sql)) and ("RETURNING" in sql or more[2]["cursor"].rowcount):
                written.add(write[1])
            return result

        with connection.execute_wrapper(note):
            body = _BODY if method == "POST" else ""
            response = self._client.generic(
                method, address, body, "application/json", headers={"Accept": "text/html"}
            )
            response.getvalue()
        if written:
            self._start.backup(connection.connection)
        return Answer(response.status_code, response.get("Location", ""), frozenset(written))
