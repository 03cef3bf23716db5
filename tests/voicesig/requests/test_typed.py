import pytest

from voicesig.requests import typed
from voicesig.requests.errors import BadDraftError


@pytest.mark.parametrize(
    ("text", "stored"),
    [(" Ada@Example.COM ", "ada@example.com"), ("a@Bücher.example", "a@xn--bcher-kva.example")],
)
def test_an_address_is_stored_as_mail_is_sent_to_it(text, stored):
    assert typed.address(text) == stored


@pytest.mark.parametrize(
    "text", ["", "ada", "a@", "a@b..example", f"a@{'ü' * 63}.example", f"{'a' * 250}@example.com"]
)
def test_an_address_that_no_mail_could_reach_is_refused(text):
    with pytest.raises(BadDraftError):
        typed.address(text)


def test_a_message_is_counted_as_a_browser_counts_it():
    assert typed.message("a\r\n" * 1000) == ("a\n" * 1000).strip()
    for text in ("a" * 2001, "a\0"):
        with pytest.raises(BadDraftError):
            typed.message(text)
