"""What anyone may ask of the log: checkpoints, keys and proofs. None of it shows a record."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from bca.audit import notes
from bca.authority.issuance import log_origin
from bca.log import checkpoints, proofs


@require_safe
def checkpoint(_request: HttpRequest) -> HttpResponse:
    note = checkpoints.current(timezone.now()).note
    return HttpResponse(note, content_type="text/plain; charset=utf-8")


@require_safe
def keys(_request: HttpRequest) -> JsonResponse:
    origin, listed = log_origin(), []
    for signer in checkpoints.signers():
        chain = checkpoints.chain_pem(signer)
        verifier_key = notes.verifier_key(origin, notes.read_key(chain).public)
        listed.append({"verifier_key": verifier_key, "chain": chain, "revoked": signer.revoked_at})
    return JsonResponse({"origin": origin, "keys": listed})


@require_safe
def inclusion(request: HttpRequest) -> JsonResponse:
    index, size = _number(request, "index"), _number(request, "size")
    leaf, *proof = proofs.inclusion(index, size)
    return JsonResponse({"index": index, "size": size, "leaf_hash": leaf, "proof": proof})


@require_safe
def consistency(request: HttpRequest) -> JsonResponse:
    old, size = _number(request, "old_size"), _number(request, "size")
    return JsonResponse({"old_size": old, "size": size, "proof": proofs.consistency(old, size)})


def _number(request: HttpRequest, name: str) -> int:
    try:
        return int(request.GET[name])
    except (KeyError, ValueError):
        raise proofs.BadProofRequestError(f"Give `{name}` as a whole number.") from None
