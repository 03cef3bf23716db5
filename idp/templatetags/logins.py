"""Lets a page that a login passes through name its application and offer its choices."""

from django import template
from django.urls import Resolver404, resolve

from idp.login.models import LoginRequest
from idp.login.policy import acceptable_levels

register = template.Library()


@register.filter
def login_at(next_url: str | None) -> LoginRequest | None:
    try:
        login_id = resolve(next_url or "").kwargs["login_id"]
    except (Resolver404, KeyError):
        return None
    return LoginRequest.objects.filter(pk=login_id).first()


@register.filter
def may_skip(login: LoginRequest, level: str) -> bool:
    levels = acceptable_levels(login)
    return level in levels and len(levels) > 1
