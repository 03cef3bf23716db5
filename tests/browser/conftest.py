import shutil

import pytest

from benchmarks.places import SPEAKER_MODEL
from tests.browser.driver import Browser
from tests.support.instances import serving

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    microphone = tmp_path_factory.mktemp("microphone") / "sound.wav"
    fake = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=[*_QUIET, *fake])
        yield browser, microphone
        browser.close()


@pytest.fixture(scope="module")
def engine_settings():
    """The neural engine where its weights are at hand. Otherwise set-up chooses."""
    return {"SAYSO_SPEAKER_MODEL": SPEAKER_MODEL} if SPEAKER_MODEL.exists() else {}


@pytest.fixture(scope="module")
def server(tmp_path_factory, engine_settings):
    home = tmp_path_factory.mktemp("instance")
    with serving(
        home, DJANGO_SETTINGS_MODULE="tests.browser.settings", **engine_settings
    ) as running:
        yield running


@pytest.fixture
def new_browser(chromium, server):
    """Opens browsers that share nothing. A script error or a CSP violation fails the test."""
    opened = []

    def open_one(**options):
        opened.append(Browser(*chromium, server, **options))
        return opened[-1]

    yield open_one
    for browser in opened:
        browser.context.close()
    assert [error for browser in opened for error in browser.errors] == []


@pytest.fixture
def browser(new_browser):
    return new_browser()
