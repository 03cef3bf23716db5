from collections.abc import Iterable
from typing import Any

from django import template

from idp.consent.periods import PERIODS
from idp.consent.terms import Terms

register = template.Library()


@register.inclusion_tag("idp/consent/period.html")
def consent_period(asked: Iterable[Terms]) -> dict[str, Any]:
    """The choice of how long to agree for, if any of these terms expires."""
    return {"periods": PERIODS if any(terms.expires for terms in asked) else {}}
