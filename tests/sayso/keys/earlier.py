"""What an instance had handed out before its keys changed, and checking that all of it stands."""

import io
import json

from cryptography import x509
from joserfc import jwt
from joserfc.jwk import KeySet

from bca.audit.receipts import check_receipt
from bca.audit.verify import verify
from bca.log import checkpoints
from bca.log.export import export_chunks
from bca.log.models import Record
from bca.log.proofs import receipt
from bca.protocol.messages import Category
from bca.services.directory import default_service_id
from bca.services.manifests import newest_manifest, require_valid
from idp.oidc.keys import key_in_use
from sayso.wsgi import in_process_client
from tests.support import pki
from tests.voicesig.pades.peers import pyhanko_says
from voicesig import pades
from voicesig.trust import current_trust


def get(path):
    return in_process_client().get(path).raise_for_status()


def published_roots():
    return x509.load_pem_x509_certificates(get("/bca/root.pem").content)


def published_token_keys():
    return KeySet.import_key_set(
        get(get("/.well-known/openid-configuration").json()["jwks_uri"]).json()
    )


def logged(action):
    bodies = (json.loads(each.body) for each in Record.objects.filter(type="staff.action"))
    return [body for body in bodies if body["action"] == action]


def audited(roots, since=None):
    return verify(io.BytesIO(b"".join(export_chunks(now=pki.now()))), roots=roots, since=since)


class Document:
    def __init__(self, signatures=0):
        self.pdf = pki.original()
        self.binding, self.fields = pki.binding_to(self.pdf), list(pki.FIELDS)
        for _ in range(signatures):
            self.sign()

    def sign(self, holder=None):
        trust, holder = current_trust(pki.now()), holder or pki.certified()
        self.pdf = pki.sign(self.pdf, self.fields.pop(0), holder, trust, self.binding)
        if not self.fields:
            self.pdf = pades.archive(self.pdf, trust)

    def status(self, roots=None):
        crls = current_trust(pki.now()).crls
        roots = roots or published_roots()
        return pades.validate(self.pdf, roots=roots, crls=crls, now=pki.now()).status


class Earlier:
    def __init__(self):
        self.roots = published_roots()
        self.finished, self.half_signed = Document(2), Document(1)
        self.holder = pki.certified()
        self.manifest = newest_manifest(default_service_id())
        self.checkpoint = checkpoints.current(pki.now()).note
        self.receipt = receipt(Record.objects.earliest("pk"), now=pki.now())
        key = key_in_use(pki.now())
        self.token = jwt.encode({"alg": "RS256", "kid": key.kid}, {"sub": "ada"}, key)

    def require_no_loss(self):
        roots = published_roots()
        assert self.finished.status(roots) == self.finished.status(self.roots) == "valid"
        self.half_signed.sign(self.holder)
        for document in (self.half_signed, Document(2)):
            assert document.status(roots) == "valid"
            assert pyhanko_says(document.pdf, roots) == ["OK", "OK"]
        self.manifest.refresh_from_db()
        require_valid(self.manifest, Category.VERIFY, now=pki.now())
        check_receipt(self.receipt, roots=roots)
        audited(roots, since=self.checkpoint)
        assert jwt.decode(self.token, published_token_keys()).claims == {"sub": "ada"}
        assert get("/healthz").json() == {"status": "ok"}
