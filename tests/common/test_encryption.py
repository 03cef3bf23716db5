import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.encryption import UndecryptableError, decrypt, encrypt


@given(st.binary(max_size=200), st.data())
def test_what_is_encrypted_opens_whole_or_not_at_all(plaintext, data):
    sealed = encrypt(plaintext, context="a")
    assert decrypt(sealed, context="a") == plaintext
    at = data.draw(st.integers(0, len(sealed) - 1))
    flipped = sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :]
    for spoiled, context in [(flipped, "a"), (sealed[:at], "a"), (sealed, "b")]:
        with pytest.raises(UndecryptableError):
            decrypt(spoiled, context=context)


def test_an_older_key_still_opens_its_data(settings):
    sealed = encrypt(b"old", context="a")
    settings.DATA_KEYS = [os.urandom(32), *settings.DATA_KEYS]
    assert decrypt(sealed, context="a") == b"old"
    settings.DATA_KEYS = settings.DATA_KEYS[:1]
    with pytest.raises(UndecryptableError):
        decrypt(sealed, context="a")
