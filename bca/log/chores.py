from bca.log import checkpoints
from common.outbox import chore

chore(checkpoints.current)
