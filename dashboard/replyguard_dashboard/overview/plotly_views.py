"""Plotly's script, served from its Python package."""

import gzip
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from flask import Blueprint, Response, request

from replyguard_dashboard.shared.access import public

blueprint = Blueprint("plotly", __name__)


def _plotly_source() -> bytes:
    return files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


@cache
def _plotly_gzip() -> bytes:
    return gzip.compress(_plotly_source(), compresslevel=4)


@blueprint.app_template_global()
@cache
def plotly_version() -> str:
    return version("plotly")


@blueprint.app_template_global()
@cache
def plotly_style_ids() -> list[str]:
    """Unless these ids exist, Plotly adds inline styles for maps, which our policy forbids."""
    return [found.decode() for found in re.findall(rb'getElementById\("([0-9a-f]{64})"\)', _plotly_source())]


@blueprint.get("/static/plotly.min.js")
@public
def script() -> Response:
    """Pages ask for it by version, so a browser fetches it once."""
    compressed = request.accept_encodings.quality("gzip") > 0
    response = Response(_plotly_gzip() if compressed else _plotly_source(), mimetype="text/javascript")
    response.headers.update({"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"})
    if compressed:
        response.content_encoding = "gzip"
    return response
