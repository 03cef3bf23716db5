import httpx
import pytest

from tests.browser.conftest import browser, chromium, engine_settings, new_browser, server  # noqa: F401
from tests.support.receivers import answer, receiving

pytestmark = pytest.mark.browser


def test_a_person_makes_a_scoped_key_and_sees_a_webhook_fail(browser, server):  # noqa: F811
    browser.page.goto("/api/keys/")
    browser.create_account("provider@example.com")
    browser.type("Name", "Billing")
    browser.page.get_by_label("Create, send, change").uncheck()
    browser.press("Create key")
    key = {"Authorization": f"Bearer {browser.page.inner_text('#api-key')}"}
    browser.look("api-key")
    assert httpx.get(f"{server.url}/api/v1/requests", headers=key).status_code == 200
    assert httpx.post(f"{server.url}/api/v1/requests", headers=key).status_code == 403
    browser.press("Done")

    with receiving(answer(503)) as receiver:
        browser.type("Address", receiver.url)
        browser.press("Add webhook")
        browser.see("whsec_")
        browser.press("Done")
        browser.look("api-keys")
        browser.press(f"Deliveries to {receiver.url}")
        browser.press("Send a test")
        for _ in range(100):
            if browser.page.get_by_text("Answered 503.").count():
                break
            browser.page.wait_for_timeout(100)
            browser.page.reload()
        browser.see("Retrying")
        browser.page.get_by_text("The message").click()
        browser.look("api-deliveries")
