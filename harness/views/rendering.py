"""Filling in the templates, where every value is escaped unless it is `Markup`."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from . import words


def _shown(value: object) -> object:
    if isinstance(value, Markup):
        return value
    return "\n".join(map(words.printable, str(value).split("\n")))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    """A file of `templates/`, which gets these values and the module `words`."""
    return _TEMPLATES.get_template(template).render(words=words, **values)
