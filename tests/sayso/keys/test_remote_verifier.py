from datetime import timedelta

import pytest

from bca.authority.issuance import newest, roots_pem
from bca.pki.profiles import Role
from bca.protocol.errors import ProtocolError
from bca.protocol.messages import VerdictRequest, stamp
from bca.services.transport import transport_for
from common import outbox
from idp.voice.consumer import consumer
from tests.support import journeys, pki, services
from tests.support.verifiers import remote_verifier


def test_a_remote_verifier_goes_on_through_its_own_rotations_and_the_authoritys(
    keys, ada, tmp_path
):
    with remote_verifier(tmp_path) as remote:
        service_id = services.certify(remote)
        app = journeys.App(verifiers=[service_id])
        journeys.enrol(app, ada)

        def require_voice_login():
            outbox.run_due_jobs()
            login = app.voice_login(ada)
            assert ada.read_aloud(journeys.own_voice)["outcome"] == "accept"
            assert "vbm" in login.claims["amr"]

        # Its key, and the voiceprint with its salt.
        assert "re-encrypted: 3." in remote.sayso("keys", "rotate", "data").stdout
        assert "whole instance" in remote.sayso("keys", "rotate", "root", check=False).stderr
        keys("rotate", "root")
        require_voice_login()  # It still has only the former root.

        consumer_id, stolen = consumer()
        keys("revoke", newest(Role.CONSUMER).serial, "--reason", "compromised", "--yes")
        require_voice_login()
        about = {"aud": service_id, "ticket": "a" * 32, "ticket_sha256": "0" * 64}
        request = VerdictRequest(iss=consumer_id, **about, **stamp(pki.now(), timedelta(minutes=1)))
        transport = transport_for(services.listing(service_id).manifest.service)
        with pytest.raises(ProtocolError, match=r"revoked|uncertified"):
            transport.collect(stolen.sign(request), now=pki.now())

        (tmp_path / "root.pem").write_text(roots_pem())
        remote.sayso("verifier", "setup", "--trust", tmp_path / "root.pem")
        keys("revoke", newest(Role.ISSUING).cross_id, "--reason", "retired", "--yes")
        require_voice_login()
