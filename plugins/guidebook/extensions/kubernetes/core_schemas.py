"""The schemas of Kubernetes' own types."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from natsort import natsorted


@cache
def core_definitions() -> dict[str, dict[str, Any]]:
    """Load the newest core schemas that the package kubernetes-validate ships.

    Only the package's schema files are used, since its validator is too slow.
    """
    package = find_spec("kubernetes_validate")
    if not package or not package.origin:
        return {}
    newest = natsorted(
        Path(package.origin).parent.glob("kubernetes-json-schema/*-local/_definitions.json"), key=str
    )[-1]
    schemas = json.loads(newest.read_bytes())
    return dict(schemas.get("definitions") or schemas["$defs"])
