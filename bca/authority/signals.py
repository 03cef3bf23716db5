"""What the authority tells those who hold its certificates. Each is sent in its transaction."""

from django.dispatch import Signal

certificate_revoked = Signal()  # With `serial`, `compromised`, `since` and `now`.
senders_revoked = Signal()  # With `now`, once `revoked_senders` has grown and new keys are in use.
consumer_key_wanted = Signal()  # With `now`. The consumer holds its own key, so it makes the next.
roots_changed = Signal()
