from django import template

from idp.controls.links import report_url

register = template.Library()
register.simple_tag(report_url)
