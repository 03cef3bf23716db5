"""Serving an instance: the web threads, the speech workers and the outbox, in one command."""

import signal
import socket
import threading
import time
from wsgiref.types import WSGIApplication

import django
from django.conf import settings
from django.urls import get_resolver
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from sayso.address import ConfigurationError

_THREADS_FOR_PAGES = 8


def require_free_port() -> None:
    # Granian shares a port with another Granian, which would split requests between instances.
    try:
        family = socket.AF_INET6 if ":" in settings.BIND_ADDRESS else socket.AF_INET
        socket.create_server((settings.BIND_ADDRESS, settings.BIND_PORT), family=family).close()
    except OSError as error:
        raise ConfigurationError(
            f"Cannot listen on port {settings.BIND_PORT}: {error.strerror}. Set PORT to another."
        ) from None


def serve_forever(greeting: str) -> None:
    from verifier.scoring.pool import PLACES_PER_WORKER

    server = Granian(
        "sayso",
        address=settings.BIND_ADDRESS,
        port=settings.BIND_PORT,
        interface=Interfaces.WSGI,
        # Otherwise a browser's spare, silent connection holds up Ctrl-C.
        http=HTTPModes.http1,
        # Uploads that wait for a speech worker can never take every thread.
        blocking_threads=settings.VERIFIER_WORKERS * PLACES_PER_WORKER + _THREADS_FOR_PAGES,
        log_level=LogLevels.error,
        workers_kill_timeout=5,
    )
    threading.Thread(target=_greet_once_listening, args=[greeting], daemon=True).start()
    server.serve(target_loader=_start_web_process, wrap_loader=False)


def _greet_once_listening(greeting: str) -> None:
    while True:
        try:
            socket.create_connection((settings.BIND_ADDRESS, settings.BIND_PORT)).close()
        except OSError:
            time.sleep(0.05)
        else:
            print(greeting, flush=True)
            return


def _start_web_process() -> WSGIApplication:
    # Ctrl-C is for the main process, which then stops this one. Two signals at once can both be
    # missed, and Granian would undo merely ignoring it. Threads and workers inherit the block.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    django.setup()
    from common import outbox
    from sayso.wsgi import application
    from verifier.digest import running_digest
    from verifier.models import Identity
    from verifier.scoring.pool import engine_choice, shared_pool

    engine = Identity.objects.get().engine
    running_digest(engine)  # Taken now, from the files that the workers are about to load.
    shared_pool().warm_up(engine_choice(engine))
    get_resolver().resolve("/")  # Imports every view now, rather than in the first request.
    threading.Thread(target=outbox.work_forever, daemon=True, name="outbox").start()
    return application()
