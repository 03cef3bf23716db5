"""A software authenticator, for tests that have no browser."""

import json
import os
import re

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from fido2.cose import ES256
from fido2.utils import sha256, websafe_encode
from fido2.webauthn import (
    AttestationObject,
    AttestedCredentialData,
    AuthenticatorData,
    CollectedClientData,
)

FLAG = AuthenticatorData.FLAG


class Passkey:
    def __init__(self):
        self.id, self.key = os.urandom(16), ec.generate_private_key(ec.SECP256R1())
        self.flags = FLAG.UP | FLAG.UV

    def create(self, visitor):
        options = _page_options(visitor)["creation_options"]["publicKey"]
        public_key = ES256.from_cryptography_key(self.key.public_key())
        attested = AttestedCredentialData.create(bytes(16), self.id, public_key)
        data = AuthenticatorData.create(sha256(b"localhost"), self.flags | FLAG.AT, 0, attested)
        credential = self._credential(
            clientDataJSON=_client_data("webauthn.create", options),
            attestationObject=AttestationObject.create("none", data, {}),
        )
        visitor.press("Create passkey", credential=credential)

    def use(self, visitor):
        options = _page_options(visitor)["request_options"]["publicKey"]
        visitor.press("Use your passkey", credential=self._assertion(options))

    def touch(self, signer):
        """The ceremony that the document pages' scripts run."""
        options = signer.send("/accounts/2fa/ceremony/challenge", {}).json()["publicKey"]
        answer = signer.visitor.http.post(
            "/accounts/2fa/ceremony/answer",
            data={"credential": self._assertion(options)},
            headers=signer.csrf_header,
        )
        return answer.raise_for_status().json()["passkey"]

    def _assertion(self, options):
        client_data = _client_data("webauthn.get", options)
        data = AuthenticatorData.create(sha256(b"localhost"), self.flags, 0)
        signature = self.key.sign(data + client_data.hash, ec.ECDSA(hashes.SHA256()))
        return self._credential(
            clientDataJSON=client_data, authenticatorData=data, signature=signature
        )

    def _credential(self, **response):
        encoded = {name: websafe_encode(value) for name, value in response.items()}
        key_id = websafe_encode(self.id)
        return json.dumps(
            {"id": key_id, "rawId": key_id, "type": "public-key", "response": encoded}
        )


def _page_options(visitor):
    return json.loads(re.search(r'id="js_data"[^>]*>(.*?)</script>', visitor.response.text)[1])


def _client_data(kind, options):
    return CollectedClientData.create(kind, options["challenge"], settings.PUBLIC_URL)
