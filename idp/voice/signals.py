"""How other packages learn that a voice has gone. Both are sent inside the transaction."""

from django.dispatch import Signal

enrolment_ended = Signal()  # With `enrolment` and `now`: it was replaced, refused or erased.
voice_erased = Signal()  # With `person` and `service_id` (None for all): copies must go.
