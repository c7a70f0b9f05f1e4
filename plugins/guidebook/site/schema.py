"""Generate the JSON Schema of Guidebook's options in `mkdocs.yml`, for editors."""

import json
from typing import Any

import msgspec

from guidebook.config.options import Options
from guidebook.extension import default_severities


def options_schema() -> dict[str, Any]:
    (options,), definitions = msgspec.json.schema_components([Options])
    for definition in definitions.values():
        definition["additionalProperties"] = False
        # Wherever an option takes a list, also allow a single item without the list.
        for name, option in definition["properties"].items():
            if option.get("type") == "array":
                definition["properties"][name] = {"anyOf": [option, option["items"]]}
    definitions["Options"]["properties"]["checks"]["propertyNames"] = {"enum": sorted(default_severities())}
    plugin = {"properties": {"guidebook": {"anyOf": [options, {"type": "null"}]}}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {"plugins": {"items": plugin, **plugin}},
        "$defs": msgspec.json.decode(msgspec.json.encode(definitions)),
    }


if __name__ == "__main__":
    print(json.dumps(options_schema(), indent=1))
