from bca.log.records import sequence
from common.outbox import chore

chore(lambda _now: sequence())
