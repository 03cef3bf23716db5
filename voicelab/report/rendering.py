"""Fills the templates. Every value is escaped, and no control character gets through."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from voicelab.report import wording
from voicelab.wording import count


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("voicelab.report"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for name in ("percent", "percent_span", "number", "number_span", "score", "odds"):
        environment.filters[name] = getattr(wording, name)
    environment.filters["counted"] = count
    environment.filters["thousands"] = "{:,}".format
    return environment


def _printable(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return wording.printable(str(value)) if is_text else value
