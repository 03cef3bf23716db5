from common.outbox import chore
from voicesig.requests.changes import expire_overdue, send_due_reminders
from voicesig.signing.assent import drop_lapsed
from voicesig.signing.completion import report_stalled

chore(expire_overdue)
chore(send_due_reminders)
chore(drop_lapsed)
chore(report_stalled)
