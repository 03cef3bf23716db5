import os
import shutil
from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from hypothesis import settings as hypothesis_settings

from benchmarks import places
from sayso.setup import provision
from tests.support import journeys

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that the tests need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("SAYSO_ALLOW_SKIPS") == "no":
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def corpora():
    if not (places.TEST_DATA / "dev" / "clips.tsv").exists():
        pytest.skip("no real speech here: set SAYSO_TEST_DATA")
    return places.TEST_DATA


@pytest.fixture(scope="session")
def speaker_model():
    if not places.SPEAKER_MODEL.exists():
        pytest.skip("no CAM++ weights here: set SAYSO_SPEAKER_MODEL")
    return places.SPEAKER_MODEL


@pytest.fixture(scope="session")
def provisioned_rows():
    return {}


@pytest.fixture
def instance(transactional_db, provisioned_rows, settings):
    """A set-up instance on the builtin engine. Set-up runs once, and its rows are put back."""
    if provisioned_rows:
        with transaction.atomic():
            for model, rows in provisioned_rows.items():
                model.objects.bulk_create(rows)
    else:
        provision(engine="builtin", lift_revocation=False, say=lambda _: None)
        for app in ("bca", "verifier", "idp", "voicesig"):
            models = apps.get_app_config(app).get_models()
            provisioned_rows.update({model: list(model.objects.all()) for model in models})
    settings.EMAIL_BACKEND = "sayso.mail.queue.OutboxBackend"  # pytest-django had replaced it.
    shutil.rmtree(settings.HOME_FOLDER / "mail", ignore_errors=True)
    (settings.HOME_FOLDER / "prompts.json").unlink(missing_ok=True)
    cache.clear()


@pytest.fixture
def wait():
    """Move the clock on."""
    with time_machine.travel(timezone.now()) as clock:
        yield lambda **span: clock.shift(timedelta(**span))


@pytest.fixture
def app(instance):
    return journeys.App()


@pytest.fixture
def ada(instance):
    """A browser in which a new person has just signed up with a password."""
    return journeys.sign_up()


@pytest.fixture
def at_check(app, ada):
    """A voice login in which Ada has enrolled, and now faces her check."""
    return journeys.enrol(app, ada)
