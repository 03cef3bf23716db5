from django import template

from idp.controls import wording
from idp.voice.advice import advice_for

register = template.Library()
register.filter(wording.asker)
register.filter(wording.kind)
register.filter(wording.outcome)
register.filter("advice", advice_for)
