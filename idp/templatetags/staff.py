"""The staff pages that a person's roles open, for the navigation."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.urls import reverse

from bca.staff import Role
from idp.accounts.models import RoleGrant

register = template.Library()

_SECTIONS = (
    ("Console", "console:home", {Role.ADMINISTRATOR, Role.OFFICER}),
    ("Verifiers", "services:home", {Role.OFFICER}),
    ("Keys", "bca:keys", {Role.OFFICER}),
    ("Audit", "audit:home", {Role.AUDITOR}),
)


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str
    is_current: bool


@register.simple_tag
def staff_links(request: HttpRequest) -> list[Link]:
    held = set(RoleGrant.objects.filter(person=request.user.pk).values_list("role", flat=True))
    urls = {label: reverse(name) for label, name, roles in _SECTIONS if roles & held}
    return [Link(label, url, request.path.startswith(url)) for label, url in urls.items()]
