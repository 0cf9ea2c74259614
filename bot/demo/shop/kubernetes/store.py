"""The cluster's objects, and the rules that the API server applies to a write."""

import asyncio
import copy
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

Json = dict[str, Any]

KINDS = {
    "deployments": ("apps/v1", "Deployment"),
    "replicasets": ("apps/v1", "ReplicaSet"),
    "statefulsets": ("apps/v1", "StatefulSet"),
    "daemonsets": ("apps/v1", "DaemonSet"),
    "nodes": ("v1", "Node"),
    "resourcequotas": ("v1", "ResourceQuota"),
    "pods": ("v1", "Pod"),
    "events": ("v1", "Event"),
    "secrets": ("v1", "Secret"),
    "namespaces": ("v1", "Namespace"),
    "horizontalpodautoscalers": ("autoscaling/v2", "HorizontalPodAutoscaler"),
    "roles": ("rbac.authorization.k8s.io/v1", "Role"),
    "rolebindings": ("rbac.authorization.k8s.io/v1", "RoleBinding"),
    "clusterroles": ("rbac.authorization.k8s.io/v1", "ClusterRole"),
    "clusterrolebindings": ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"),
}

_DEPLOYMENT_DEFAULTS = {
    "replicas": 1,
    "revisionHistoryLimit": 10,
    "progressDeadlineSeconds": 600,
    "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}},
}


class StatusError(Exception):
    def __init__(self, code: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.body = {
            "kind": "Status",
            "apiVersion": "v1",
            "metadata": {},
            "status": "Failure",
            "message": message,
            "reason": reason,
            "code": code,
        }


class Store:
    def __init__(self) -> None:
        self._objects: defaultdict[str, dict[tuple[str, str], Json]] = defaultdict(dict)
        self.version = 0
        self.changed = asyncio.Event()
        self.ago = timedelta()
        """How far the clock is set back, while a past is being played."""

    def now(self) -> datetime:
        return datetime.now(UTC) - self.ago

    def timestamp(self) -> str:
        return timestamp(self.now())

    def items(self, resource: str, namespace: str = "") -> list[Json]:
        objects = self._objects[resource]
        return [objects[key] for key in sorted(objects) if namespace in ("", key[0])]

    def owned_by(self, owner: Json, resource: str) -> list[Json]:
        candidates = self.items(resource, owner["metadata"]["namespace"])
        return [each for each in candidates if _owner_uid(each) == owner["metadata"]["uid"]]

    def get(self, resource: str, namespace: str, name: str) -> Json:
        try:
            return self._objects[resource][namespace, name]
        except KeyError:
            raise StatusError(404, "NotFound", f'{_qualified(resource)} "{name}" not found') from None

    def create(self, resource: str, namespace: str, body: Json, *, dry_run: bool = False) -> Json:
        version, kind = KINDS[resource]
        made: Json = copy.deepcopy(body) | {"apiVersion": version, "kind": kind}
        metadata = made["metadata"]
        if (namespace, metadata["name"]) in self._objects[resource]:
            message = f'{_qualified(resource)} "{metadata["name"]}" already exists'
            raise StatusError(409, "AlreadyExists", message)
        metadata.update(uid=str(uuid.uuid4()), creationTimestamp=self.timestamp())
        if namespace:
            metadata["namespace"] = namespace
        if resource == "deployments":
            _admit(made)
        if resource == "pods":
            made["status"] = {"phase": "Pending"}
        if resource in ("deployments", "statefulsets", "daemonsets", "resourcequotas"):
            metadata["generation"], made["status"] = 1, {}
        return made if dry_run else self._put(resource, made)

    def update(self, resource: str, old: Json, new: Json, *, dry_run: bool = False) -> Json:
        """A client's write, which cannot touch the status."""
        new = new | {"status": old["status"]} if "status" in old else new
        if resource == "deployments":
            _admit(new)
            if new["spec"]["selector"] != old["spec"]["selector"]:
                raise _invalid(new, "spec.selector: Invalid value: field is immutable")
            # Annotations count, because they are copied to ReplicaSets. Labels do not.
            edited = (new["spec"], annotations(new)) != (old["spec"], annotations(old))
            new["metadata"]["generation"] = old["metadata"]["generation"] + edited
        return new if dry_run else self.save(resource, new)

    def save(self, resource: str, new: Json) -> Json:
        """Stores a changed copy of an object as it is. A write that changes nothing is not a write."""
        return new if new == self._objects[resource][_key(new)] else self._put(resource, new)

    def delete(self, resource: str, gone: Json) -> None:
        del self._objects[resource][_key(gone)]
        self._advance()
        if dependents := {"deployments": "replicasets", "replicasets": "pods"}.get(resource):
            for each in self.owned_by(gone, dependents):
                self.delete(dependents, each)

    def record(self, about: Json, kind: str, reason: str, message: str, count: int = 1) -> None:
        metadata = about["metadata"]
        event = {
            "metadata": {"name": f"{metadata['name']}.{self.version:08x}"},
            "involvedObject": {"kind": about["kind"]}
            | {k: metadata[k] for k in ("namespace", "name", "uid")},
            "type": kind,
            "reason": reason,
            "message": message,
            "count": count,
            "lastTimestamp": self.timestamp(),
        }
        self.create("events", metadata["namespace"], event)

    def _put(self, resource: str, new: Json) -> Json:
        self._advance()
        new["metadata"] = new["metadata"] | {"resourceVersion": str(self.version)}
        self._objects[resource][_key(new)] = new
        return new

    def _advance(self) -> None:
        self.version += 1
        self.changed.set()


def timestamp(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def annotations(item: Json) -> dict[str, str]:
    return item["metadata"].get("annotations") or {}


def _owner_uid(item: Json) -> str | None:
    owners = item["metadata"].get("ownerReferences")
    return owners[0]["uid"] if owners else None


def _key(item: Json) -> tuple[str, str]:
    return item["metadata"].get("namespace", ""), item["metadata"]["name"]


def _qualified(resource: str) -> str:
    group = KINDS[resource][0].rpartition("/")[0]
    return f"{resource}.{group}" if group else resource


def _admit(deployment: Json) -> None:
    spec = deployment["spec"] = copy.deepcopy(_DEPLOYMENT_DEFAULTS) | deployment["spec"]
    if spec["replicas"] < 0:
        problem = f"Invalid value: {spec['replicas']}: must be greater than or equal to 0"
        raise _invalid(deployment, f"spec.replicas: {problem}")
    if not spec["selector"]["matchLabels"].items() <= spec["template"]["metadata"].get("labels", {}).items():
        problem = "Invalid value: `selector` does not match template `labels`"
        raise _invalid(deployment, f"spec.template.metadata.labels: {problem}")


def _invalid(deployment: Json, cause: str) -> StatusError:
    return StatusError(
        422, "Invalid", f'Deployment.apps "{deployment["metadata"]["name"]}" is invalid: {cause}'
    )
