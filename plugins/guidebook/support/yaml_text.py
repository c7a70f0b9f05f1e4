"""Write readable YAML: small values on one line, and the rest in indented blocks."""

from io import StringIO
from typing import Any

import yaml

# The longest value that is written on one line, in characters.
_SMALL = 100


class _Dumper(yaml.SafeDumper):
    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> Any:
        # Write a link (it has `to`) on one line, even with translated labels. Write a source (it has `repo`)
        # as a block, since users will add options to it.
        is_flat = "to" in mapping or all(isinstance(each, str) for each in mapping.values())
        is_one_line = is_flat and len(repr(mapping)) < _SMALL and "repo" not in mapping
        return super().represent_mapping(tag, mapping, is_one_line)

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> Any:
        is_flat = all(isinstance(each, str) for each in sequence)
        return super().represent_sequence(tag, sequence, is_flat and len(repr(sequence)) < _SMALL)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(values: dict[str, Any]) -> str:
    if not values:
        return ""
    node = _Dumper(StringIO(), sort_keys=False).represent_data(values)
    node.flow_style = False  # type: ignore[attr-defined]
    return str(yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=1000)).strip()
