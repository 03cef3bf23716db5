import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def at_once(count, action):
    """Call `action(n)` in `count` threads that start together, each on its own connection."""
    start = threading.Barrier(count)

    def run(n):
        start.wait()
        try:
            return action(n)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))
