"""A provider's program, as tests drive the API with it."""

import base64
import io
import threading
from functools import cache

import pikepdf
from django.utils import timezone

from common import outbox
from idp.accounts.models import Person
from sayso.mail.mailbox import read_mailbox
from sayso.wsgi import in_process_client
from voicesig.api.keys.credentials import create_key
from voicesig.api.models import Scope
from voicesig.api.webhooks import couriers

TERMS = [
    {"kind": "title", "text": "Consulting Agreement"},
    {"kind": "amount", "text": "1,250.50 USD", "label": "fee"},
]
ADA = {"name": "Ada Lovelace", "email": "ada@example.com"}
BEN = {"name": "Ben Franklin", "email": "ben@example.com"}


@cache
def contract(padding=0):
    pdf = pikepdf.new()
    page = pdf.add_blank_page()
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
    )
    page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
    page.Contents = pdf.make_stream(
        b"BT /F 22 Tf 72 700 Td (Lease Agreement) Tj "
        b"/F 11 Tf 0 -40 Td (The tenant shall pay a rent of $900 for the flat.) Tj ET"
        + b" "
        * padding
    )
    pdf.save(saved := io.BytesIO(), compress_streams=False)
    return saved.getvalue()


def upload(data=None):
    return {"filename": "lease.pdf", "content": base64.b64encode(data or contract()).decode()}


def body(**changes):
    return {"document": upload(), "terms": TERMS, "signers": [ADA], "send": True} | changes


def person(email):
    return Person.objects.create(email=email, name="Sam Sender")


class Provider:
    def __init__(self, owner=None, scopes=Scope.values, token=None):
        self.token = token or create_key(owner, name="Test", scopes=scopes, now=timezone.now())

    def call(self, method, path, json=None, *, key=None, headers=(), **options):
        headers = {"Authorization": f"Bearer {self.token}", **dict(headers)}
        if key is not None:
            headers["Idempotency-Key"] = key
        url = path if path.startswith("http") else f"/api/v1/{path}"
        return in_process_client().request(method, url, json=json, headers=headers, **options)

    def get(self, path, **params):
        return self.call("GET", path, params=params or None)

    def post(self, path, json=None, **options):
        return self.call("POST", path, json, **options)

    def create(self, **changes):
        response = self.post("requests", body(**changes))
        assert response.status_code == 201, response.text
        return response.json()


def refusal(response):
    assert response.json()["message"]
    return response.status_code, response.json()["error"]


def mail_to(address):
    outbox.run_due_jobs()
    return [mail["Subject"] for mail in read_mailbox() if mail["To"] == address]


def deliver(*, only_wait=False):
    """Do what the outbox's thread would, and wait for the couriers that it starts."""
    if not only_wait:
        outbox.run_due_jobs()
        couriers.dispatch(timezone.now())
    while busy := [each for each in threading.enumerate() if each.name == couriers.THREAD_NAME]:
        busy[0].join()
