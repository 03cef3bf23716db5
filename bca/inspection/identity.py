"""Is the service at this location the one that was described?"""

from bca.inspection.reports import Checklist, FaultError
from bca.inspection.visits import Visit
from bca.protocol.errors import ServiceUnreachableError, UncertifiedSenderError
from bca.protocol.manifest import ServiceDescription


def check_identity(visit: Visit, checklist: Checklist, *, was_certified: bool) -> bool:
    answers: list[ServiceDescription] = []

    def challenge() -> str:
        try:
            answers.append(visit.challenge())
        except UncertifiedSenderError:
            # After the authority takes a new root, it is not the service that has changed.
            kind = ServiceUnreachableError if was_certified else FaultError
            raise kind("The voice verifier does not trust this authority's root.") from None
        return f"It signed a fresh nonce with the key {visit.service.key_id}."

    if checklist.run("signed_challenge", challenge):
        checklist.run("digest", lambda: _same_digest(visit.service, answers[0]))
        checklist.run("description", lambda: _same_description(visit.service, answers[0]))
    return not checklist.failed


def _same_digest(declared: ServiceDescription, running: ServiceDescription) -> str:
    if running.digest != declared.digest:
        raise FaultError(f"Its digest is {running.digest[:16]}…, not {declared.digest[:16]}….")
    return f"Its digest is {declared.digest[:16]}…."


def _same_description(declared: ServiceDescription, running: ServiceDescription) -> str:
    differing = [
        name.replace("_", " ")
        for name, value in declared
        if name != "digest" and getattr(running, name) != value
    ]
    if differing:
        raise FaultError(f"These are not as declared: {', '.join(differing)}.")
    return "Its name, location, functions, model and error rates are as declared."
