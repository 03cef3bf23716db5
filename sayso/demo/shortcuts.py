"""Sample voices and sign-in links. These are routed only under a root that is marked as a demo."""

from allauth.account.internal.flows.login import record_authentication
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_GET

from idp.accounts.models import Person

SAMPLE_VOICES = {"sample": "john", "impostor": "ljspeech"}
_LONGEST_TEXT = 1000
_SALT = "demo sign-in link"


def speak(text: str, *, who: str) -> bytes:
    from voicecore.audio import encode_wav
    from voicelab.synthesis import synthesise

    return encode_wav(synthesise(text, voice=SAMPLE_VOICES[who], folder=settings.MODELS_FOLDER))


@require_GET
@login_required
def sample_voice(request: HttpRequest) -> HttpResponse:
    who, text = request.GET.get("who", ""), request.GET.get("text", "")
    if who not in SAMPLE_VOICES or not 0 < len(text) <= _LONGEST_TEXT:
        raise Http404
    return HttpResponse(speak(text, who=who), content_type="audio/wav")


def sign_in_path(person: Person, *, then: str) -> str:
    return reverse("demo_link", args=[signing.dumps([str(person.pk), then], salt=_SALT)])


@require_GET
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    try:
        person_id, then = signing.loads(token, salt=_SALT)
    except signing.BadSignature:
        raise Http404 from None
    person = get_object_or_404(Person, pk=person_id)
    if request.user != person:  # Otherwise it is the same session, confirming a signature.
        login(request, person)
    record_authentication(request, person, "password")
    return redirect(then)
