"""A stand-in for a browser: it follows links, fills in forms and does what the recorder does."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

import httpx

from common import outbox
from common.errors import SaysoError
from sayso.mail.mailbox import read_mailbox

Voice = Callable[[str], bytes]  # Reads a prompt aloud, into a WAV file.
Files = dict[str, tuple[str, bytes]] | None


class LostError(SaysoError):
    code = "tour_lost"


@dataclass
class _Control:
    """A link, or a button with the form that it submits."""

    target: str
    fields: dict[str, str] | None = None
    own_field: dict[str, str] = field(default_factory=dict)
    label: str = ""


def _as_submitted(attributes: dict[str, str]) -> dict[str, str]:
    name, is_checkbox = attributes.get("name"), attributes.get("type") == "checkbox"
    if is_checkbox:
        return {name: attributes.get("value", "on")} if name and "checked" in attributes else {}
    return {name: attributes["value"]} if name and "value" in attributes else {}


class _Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.controls: list[_Control] = []
        self.words: list[str] = []
        self.recorder: dict[str, str] = {}
        self._form = self._open = _Control("")
        self._select = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        own_field = {named["name"]: named.get("value", "")} if "name" in named else {}
        if "data-ticket-url" in named:
            self.recorder = named
        if tag == "form":
            self._form = _Control(named.get("action", ""), {})
        elif tag == "input" and self._form.fields is not None:
            self._form.fields.update(_as_submitted(named))
        elif tag == "select":
            self._select = named["name"]
        elif tag == "option" and self._form.fields is not None:
            if "selected" in named or self._select not in self._form.fields:
                self._form.fields[self._select] = named["value"]
        elif tag == "a" and "href" in named:
            self._open = _Control(named["href"])
            self.controls.append(self._open)
        elif tag == "button":
            self._open = _Control(self._form.target, self._form.fields, own_field)
            self.controls.append(self._open)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("a", "button"):
            self._open = _Control("")

    def handle_data(self, data: str) -> None:
        self._open.label += data
        self.words += data.split()


class Visitor:
    def __init__(self, http: httpx.Client) -> None:
        self.http = http
        self.response = httpx.Response(204)
        self._page = _Page("")

    @property
    def text(self) -> str:
        return " ".join(self._page.words)

    def open(self, url: str, form: dict[str, str] | None = None, files: Files = None) -> None:
        """Go to an address and follow redirects, up to one that leaves this instance."""
        method, accept = "GET" if form is None else "POST", {"Accept": "text/html"}
        response = self.http.request(method, url, data=form, files=files, headers=accept)
        while (onward := response.next_request) and onward.url.host == self.http.base_url.host:
            response = self.http.send(onward)
        self.response, self._page = response, _Page(response.text)

    def press(self, label: str, files: Files = None, **typed: str) -> None:
        # The shortest label wins, so that "Sign in" never means "Sign in with a passkey".
        for control in sorted(self._page.controls, key=lambda each: len(each.label.split())):
            if " ".join(control.label.split()).startswith(label):
                form = (
                    None if control.fields is None else control.fields | control.own_field | typed
                )
                self.open(str(self.response.url.join(control.target)), form, files)
                return
        raise LostError(f"There is no “{label}” on the page that says: {self.text}")

    def create_account(self, *, name: str, email: str, password: str) -> None:
        self.press("Create an account")
        self.press("Create account", name=name, email=email, password1=password)
        self.press("Confirm", code=code_mailed_to(email))

    def confirm_with(self, password: str) -> None:
        self.press("Confirm with your password")
        self.press("Confirm", password=password)

    def ask_for_ticket(self) -> httpx.Response:
        return self._call("data-ticket-url", stage=self._page.recorder["data-stage"])

    def upload(self, ticket: dict[str, Any], wavs: list[bytes]) -> httpx.Response:
        return self.http.post(
            ticket["upload_url"],
            files=[("audio", ("take.wav", wav)) for wav in wavs],
            data=ticket.get("enclosures"),
            headers={"Authorization": f"Bearer {ticket['ticket']}"},
        )

    def ask_for_outcome(self, ticket: dict[str, Any]) -> httpx.Response:
        return self._call("data-outcome-url", use=ticket["use"])

    def read_aloud(self, voice: Voice) -> dict[str, str]:
        """Answer the page's prompts, and move on if the step has."""
        if not self._page.recorder:
            raise LostError(f"There is no recorder on the page that says: {self.text}")
        ticket = self.ask_for_ticket().raise_for_status().json()
        self.upload(ticket, [voice(prompt) for prompt in ticket["prompts"]]).raise_for_status()
        result: dict[str, str] = self.ask_for_outcome(ticket).raise_for_status().json()
        if result["stage"] != self._page.recorder["data-stage"]:
            self.open(str(self.response.url))
        return result

    def _call(self, endpoint: str, **form: str) -> httpx.Response:
        recorder = self._page.recorder
        return self.http.post(
            recorder[endpoint], data=form, headers={"X-CSRFToken": recorder["data-csrf"]}
        )


def code_mailed_to(address: str) -> str:
    outbox.run_due_jobs()
    for mail in read_mailbox():
        if mail["To"] == address and (found := re.match(r"(\S+) is your", mail["Subject"])):
            return found[1]
    raise LostError(f"No code was mailed to {address}.")
