"""A document as HTML, through the Jinja2 templates in `templates/`, which escape every value."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from layoutlab.support.version import VERSION
from layoutlab.view.document.blocks import Block
from layoutlab.view.document.data import block_data
from layoutlab.view.palette import DARK, LIGHT, on_any_paper

if TYPE_CHECKING:
    import jinja2


def to_html(*blocks: Block) -> str:
    """A fragment for a notebook's output, which suits a light or a dark theme."""
    return render_template("fragment.html", blocks=list(map(block_data, blocks)))


def to_page(title: str, *blocks: Block) -> str:
    """A whole page, which has no script and makes no request."""
    return render_template("page.html", title=title, blocks=list(map(block_data, blocks)))


def render_template(name: str, **values: object) -> str:
    return _environment().get_template(name).render(values)


@cache
def _environment() -> jinja2.Environment:
    import jinja2  # only here, so that a command which prints text does not pay for it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(light=LIGHT, dark=DARK, on_any_paper=on_any_paper, version=VERSION)
    return environment
