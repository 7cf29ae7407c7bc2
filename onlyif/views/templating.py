"""The templates that the served pages and the saved ones share. They escape all text."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

GENERATOR = '<meta name="generator" content="onlyif">'
OPTIONS: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}


@cache
def style_sheet() -> str:
    sheets = sorted((files("onlyif.views") / "static").iterdir(), key=lambda each: each.name)
    return "\n".join(each.read_text(encoding="utf-8") for each in sheets)


@cache
def templates() -> Environment:
    environment = Environment(loader=PackageLoader("onlyif.views"), autoescape=True, **OPTIONS)
    environment.globals.update(
        is_served=False, style_sheet=Markup(style_sheet()), generator=Markup(GENERATOR)
    )
    return environment
