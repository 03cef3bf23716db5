"""What a person does in Chromium, by the labels that they see."""

import os
from functools import cached_property
from pathlib import Path

import numpy as np

from tests.support.journeys import PASSWORD
from voicecore.audio import encode_wav

_VIEWS = {"desktop": (1100, 800, "light"), "phone": (360, 740, "dark")}


class Authenticator:
    def __init__(self, devtools, reference):
        self._devtools, self._reference = devtools, reference

    def set_present(self, present):
        command = "WebAuthn.setAutomaticPresenceSimulation"
        self._devtools.send(command, self._reference | {"enabled": present})

    def remove(self):
        self._devtools.send("WebAuthn.removeVirtualAuthenticator", self._reference)


class Browser:
    def __init__(self, chromium, microphone, server, *, permissions=("microphone",)):
        self.server, self._microphone, self.errors = server, microphone, []
        self.context = chromium.new_context(base_url=server.url, permissions=permissions)
        self.context.set_default_timeout(40_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_console_error)
        self.play(np.zeros(16_000, np.float32))

    def _note_console_error(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)

    def press(self, label):
        named = {"name": label, "exact": True}
        self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named)).click()

    def type(self, label, text):
        self.page.get_by_label(label).fill(text)

    def see(self, text):
        self.page.get_by_text(text).first.wait_for()

    def look(self, name):
        """Check that the page fits a phone, and save screenshots in SAYSO_SCREENSHOTS."""
        for view, (width, height, scheme) in _VIEWS.items():
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.emulate_media(color_scheme=scheme)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            if folder := os.environ.get("SAYSO_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder) / f"{name}-{view}.png", full_page=True)

    def keep(self, name, content):
        if folder := os.environ.get("SAYSO_SCREENSHOTS"):
            (Path(folder) / name).write_bytes(content)

    @cached_property
    def _devtools(self):
        session = self.context.new_cdp_session(self.page)
        session.send("WebAuthn.enable")
        return session

    def add_authenticator(self, *, prf=False, transport="internal"):
        options = {
            "protocol": "ctap2",
            "ctap2Version": "ctap2_1",
            "transport": transport,
            "hasPrf": prf,
            "hasResidentKey": True,
            "hasUserVerification": True,
            "isUserVerified": True,
        }
        added = self._devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})
        return Authenticator(self._devtools, added)

    def create_account(self, email, *, name="Ada Lovelace", passkey=False):
        self.press("Create an account")
        if passkey:
            self.press("Use a passkey instead of a password")
        else:
            self.type("Password", PASSWORD)
        self.type("Your name", name)
        self.type("Email", email)
        self.press("Create account")
        self.type("Code", self.server.code_mailed_to(email))
        self.press("Confirm")
        if passkey:
            self.press("Create passkey")

    def ask_for_voice(self):
        self.page.goto("/demo/sign-in?voice")

    def play(self, samples):
        """Put sound in front of the microphone, after the moment that a person takes to start."""
        room = np.random.default_rng(0).normal(0, 2e-4, 16_000).astype(np.float32)
        sound = np.concatenate([room, samples, room]) if samples.any() else samples
        self._microphone.write_bytes(encode_wav(sound, rate_hz=48_000))

    def record(self, samples):
        self.play(samples)
        self.press("Record")
        self.see("Listening. Speak now.")
        self.page.locator("[data-state=listening]").wait_for(state="detached", timeout=70_000)
