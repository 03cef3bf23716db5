"""What the host application may want to act on."""

from django.dispatch import Signal

# After the commit of a suspension or revocation. Has `service_id` and `now`.
service_stopped = Signal()

# In the transaction of the event, so that mail commits with it. Has `subject`, `text` (a plain
# paragraph) and `path` (of the service's page).
officers_alerted = Signal()
