"""The discovery document, from which Google's client libraries build their methods."""

from functools import cache
from typing import Any

from pydantic.json_schema import models_json_schema

from replyguard_server.api.perspective.schemas import AnalyzeCommentRequest, AnalyzeCommentResponse

VERSION = "v1alpha1"


def discovery_document(address: str) -> dict[str, Any]:
    analyze = {
        "id": "commentanalyzer.comments.analyze",
        "description": "Scores one comment. Nothing is stored.",
        "path": f"{VERSION}/comments:analyze",
        "httpMethod": "POST",
        "parameters": {},
        "request": {"$ref": AnalyzeCommentRequest.__name__},
        "response": {"$ref": AnalyzeCommentResponse.__name__},
    }
    # Listed so that a client gets the server's reason, not a missing method.
    suggest_score = analyze | {
        "id": "commentanalyzer.comments.suggestscore",
        "description": "Always refused, since nothing is stored.",
        "path": f"{VERSION}/comments:suggestscore",
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "protocol": "rest",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Replyguard, in Perspective's format",
        "rootUrl": f"{address}/",
        "baseUrl": f"{address}/",
        "servicePath": "",
        "batchPath": f"{VERSION}/batch",
        "parameters": {
            "key": {"type": "string", "location": "query", "description": "The token of a connect link."},
            "alt": {"type": "string", "location": "query", "default": "json", "enum": ["json"]},
        },
        "resources": {"comments": {"methods": {"analyze": analyze, "suggestscore": suggest_score}}},
        "schemas": _schemas(),
    }


@cache
def _schemas() -> dict[str, Any]:
    _, document = models_json_schema(
        [(AnalyzeCommentRequest, "validation"), (AnalyzeCommentResponse, "validation")],
        ref_template="{model}",
    )
    return {
        name: {
            "id": name,
            "type": "object",
            "properties": {key: _property(value) for key, value in schema["properties"].items()},
        }
        for name, schema in document["$defs"].items()
    }


def _property(schema: dict[str, Any]) -> dict[str, Any]:
    """Discovery knows only a part of JSON Schema, and no unions: every field is optional anyway."""
    known = ("$ref", "type", "description", "enum", "items", "additionalProperties")
    return {key: value for key, value in schema.get("anyOf", [schema])[0].items() if key in known}
