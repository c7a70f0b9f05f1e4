"""Recognise the Kubernetes types that a CRD embeds, by the names of their fields."""

from typing import Any

from guidebook.extensions.kubernetes.core_schemas import core_definitions
from guidebook.support.values import mapping

_REFERENCE = "https://kubernetes.io/docs/reference/kubernetes-api/"
_POD = "workload-resources/pod-v1/"
_TYPES = (
    ("PodTemplateSpec", "workload-resources/pod-template-v1/#PodTemplateSpec"),
    ("PodSpec", f"{_POD}#PodSpec"),
    ("Container", f"{_POD}#Container"),
    ("Probe", f"{_POD}#Probe"),
    ("Affinity", f"{_POD}#scheduling"),
    ("Toleration", f"{_POD}#scheduling"),
    ("PodSecurityContext", f"{_POD}#security-context"),
    ("SecurityContext", f"{_POD}#security-context-1"),
    ("Volume", "config-and-storage-resources/volume/#Volume"),
    ("PersistentVolumeClaimSpec", "config-and-storage-resources/persistent-volume-claim-v1/"),
    ("LabelSelector", "common-definitions/label-selector/"),
)
# A schema matches a Kubernetes type if it has at least this fraction of the type's fields. Not all are
# required, since a CRD may embed an older version of the type that has fewer fields.
_LEAST_SHARE = 0.7


def embedded_type(schema: dict[str, Any]) -> tuple[str, str] | None:
    """Return the name and documentation URL of the Kubernetes type that a schema matches, or None.

    A schema does not match a type if it has any field that the type lacks.
    """
    fields = mapping(schema.get("properties"))
    inner = mapping(mapping(fields.get("spec")).get("properties"))
    for name, page in _TYPES if len(fields) > 1 else ():
        package = "apimachinery.pkg.apis.meta" if name == "LabelSelector" else "api.core"
        known = mapping(core_definitions().get(f"io.k8s.{package}.v1.{name}")).get("properties", {})
        # Other kinds of template also consist of `metadata` and `spec`. Accept a schema as a pod template
        # only if its `spec` has `containers`.
        is_other_template = name == "PodTemplateSpec" and "containers" not in inner
        has_its_fields = fields.keys() <= known.keys() and len(fields) >= _LEAST_SHARE * len(known)
        if has_its_fields and not is_other_template:
            return name, _REFERENCE + page
    return None
