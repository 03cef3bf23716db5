import voicecore
from verifier import digest
from verifier.scoring import pool
from verifier.scoring.tasks import EngineChoice


def test_a_change_of_engine_does_not_make_a_server_claim_code_that_it_has_not_loaded(
    tmp_path, monkeypatch
):
    (code := tmp_path / "__init__.py").write_text("old")
    monkeypatch.setattr(voicecore, "__file__", str(code))
    monkeypatch.setattr(pool, "engine_choice", lambda name: EngineChoice(name, None))

    def start():
        monkeypatch.setattr(pool.shared_pool(), "generation", object())
        digest.running_digest("builtin")

    start()
    code.write_text("new")
    before_restart = digest.running_digest("neural")
    start()
    assert digest.running_digest("neural") != before_restart
