import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from flask import Blueprint, Response, render_template, request

from replyguard_dashboard.access import public

blueprint = Blueprint("pages", __name__)


@blueprint.get("/privacy")
@public
def privacy() -> str:
    return render_template("privacy.html")


@blueprint.app_template_global()
@cache
def plotly_version() -> str:
    return version("plotly")


@cache
def _plotly_bundle(compressed: bool) -> bytes:
    script = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    return gzip.compress(script, compresslevel=4) if compressed else script


@blueprint.get("/static/plotly.min.js")
@public
def plotly_script() -> Response:
    """Pages ask for it by version, so a browser fetches it once."""
    compressed = "gzip" in request.accept_encodings
    response = Response(_plotly_bundle(compressed), mimetype="text/javascript")
    response.headers.update({"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"})
    if compressed:
        response.content_encoding = "gzip"
    return response
