"""A provider's whole journey: send a contract, wait for the webhook, and download the result.

At /api/keys/, make a key and add the webhook http://127.0.0.1:9000/. Then:

    export SAYSO_API_KEY=sayso_... SAYSO_WEBHOOK_SECRET=whsec_...
    python examples/provider.py contract.pdf "Ada Lovelace" ada@example.com

Needs `pip install httpx standardwebhooks`.
"""

import argparse
import base64
import os
import sys
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

LAST_STATES = {"completed", "declined", "voided", "expired"}


def accepted(response: httpx.Response) -> httpx.Response:
    if response.is_error:
        sys.exit("Sayso refused ({error}): {message}".format(**response.json()))
    return response


def send_contract(api: httpx.Client, options: argparse.Namespace) -> Any:
    content = base64.b64encode(options.contract.read_bytes()).decode()
    body = {
        "document": {"filename": options.contract.name, "content": content},
        "terms": [
            {"kind": "title", "text": "Consulting Agreement"},
            {"kind": "amount", "text": "1,250.50 USD", "label": "fee"},
        ],
        "signers": [{"name": options.name, "email": options.email}],
        "voice_required": not options.voice_optional,
        "send": True,
    }
    # Use your own id for the contract here. Then a retry can never send it twice.
    once = {"Idempotency-Key": str(uuid.uuid4())}
    return accepted(api.post("requests", json=body, headers=once)).json()


class Receiver(HTTPServer):
    def __init__(self, port: int, secret: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.webhook = Webhook(secret)
        self.endings: dict[str, str] = {}


class Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            data = self.server.webhook.verify(body, dict(self.headers))["data"]
        except WebhookVerificationError:
            self.send_error(401)
            return
        # Messages may come twice or out of order, so act on the state and not on the count.
        if data.get("status") in LAST_STATES:
            self.server.endings[data["request_id"]] = data["status"]
        self.send_response(204)
        self.end_headers()


def main() -> None:
    parser = argparse.ArgumentParser(description="Have one person sign a contract.")
    parser.add_argument("contract", type=Path)
    parser.add_argument("name")
    parser.add_argument("email")
    parser.add_argument("--sayso", default="http://localhost:8000")
    parser.add_argument("--port", type=int, default=9000, help="where the webhook arrives")
    parser.add_argument("--out", type=Path, default=Path())
    parser.add_argument("--voice-optional", action="store_true")
    options = parser.parse_args()

    key = {"Authorization": f"Bearer {os.environ['SAYSO_API_KEY']}"}
    api = httpx.Client(base_url=f"{options.sayso}/api/v1/", headers=key, timeout=120)
    with Receiver(options.port, os.environ["SAYSO_WEBHOOK_SECRET"]) as receiver:
        request = send_contract(api, options)
        # A web application would redirect the signer there, and set `return_url` to get them back.
        print("Sign at", request["signers"][0]["signing_url"], flush=True)
        while request["id"] not in receiver.endings:
            receiver.handle_request()
    if (ending := receiver.endings[request["id"]]) != "completed":
        sys.exit(f"The request ended as {ending}.")
    options.out.mkdir(parents=True, exist_ok=True)
    for name in ("signed.pdf", "audit-certificate.pdf", "bundle.zip"):
        download = accepted(api.get(f"requests/{request['id']}/{name}"))
        (options.out / name).write_bytes(download.content)
        print("Saved", options.out / name)


if __name__ == "__main__":
    main()
