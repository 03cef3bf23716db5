from datetime import datetime

from bca.log import checkpoints
from common.outbox import chore


@chore
def sign_checkpoint(now: datetime) -> None:
    checkpoints.current(now)
