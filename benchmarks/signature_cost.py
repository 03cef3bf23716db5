"""The server's CPU time for one signature, beside bare pyHanko's on the same file."""

import time
from statistics import median
from typing import TYPE_CHECKING

from benchmarks.contracts import long_contract
from benchmarks.instance import throwaway_instance

if TYPE_CHECKING:
    from benchmarks.parties import Party

_TARGET_RATIO = 2
_PAGES = (2, 50, 500)
_REPEATS = 9


def main() -> None:
    from benchmarks.parties import Party

    people = [Party("Ada Lovelace"), Party("Ben Franklin"), Party("Cy Young")]
    print(f"Server CPU time in ms for a signature to B-LTA, median of {_REPEATS} documents.")
    print("Sayso's is both HTTP requests and their jobs. The last signature also archives, draws")
    print("and seals the audit certificate, and mails both PDFs to everyone.")
    print(f"The target is at most {_TARGET_RATIO} times bare pyHanko.\n")
    print(f"{'pages':>5}  {'signature':9}  {'Sayso':>6}  {'bare':>6}  {'ratio':>5}")
    _sign_by_all(long_contract(2), people)  # Imports, fonts and keys load once.
    for pages in _PAGES:
        runs = [_sign_by_all(long_contract(pages), people) for _ in range(_REPEATS)]
        for which, pairs in zip(("first", "second", "last"), zip(*runs, strict=True), strict=True):
            ours, bare = map(median, zip(*pairs, strict=True))
            print(f"{pages:5}  {which:9}  {ours:6.1f}  {bare:6.1f}  {ours / bare:5.2f}", flush=True)


def _sign_by_all(pdf: bytes, people: list["Party"]) -> list[tuple[float, float]]:
    """Return Sayso's time and bare pyHanko's for each signature, of the very same original."""
    from django.utils import timezone

    from benchmarks.bare_pyhanko import sign_bare
    from voicesig.requests import files
    from voicesig.requests.sending import send
    from voicesig.signing.results import signed_pdf

    request, times = people[0].draft(pdf, people), []
    send(request, now=timezone.now())
    bare = files.current_pdf(request)
    for person in people:
        person.get_ready(request)
        field = request.signers.get(email=person.email).field
        start = time.process_time()
        person.sign_now()
        between = time.process_time()
        bare = sign_bare(bare, field)
        times.append((1_000 * (between - start), 1_000 * (time.process_time() - between)))
    request.refresh_from_db()
    signed_pdf(request)  # Raises unless the request was completed.
    return times


if __name__ == "__main__":
    with throwaway_instance():
        main()
