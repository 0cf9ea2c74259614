"""Views of the API's objects. A `Resource` keeps its JSON whole, with fields that we do not know."""

import copy
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec

from agents.ops.shown import counted, without_curls_meter
from agents.ops.systems.kubernetes.api import Json

REVISION = "deployment.kubernetes.io/revision"
RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
CHANGE_CAUSE = "kubernetes.io/change-cause"
PLAN = "handrail/plan"

_NO_ROUTE = "NetworkUnavailable"  # which is how a cloud's new node starts
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", _NO_ROUTE)
_SCALED_AWAY = "ToBeDeletedByClusterAutoscaler"  # it ends the machine first, and the Node goes later
_TIME_TO_JOIN = timedelta(minutes=3)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def moment(timestamp: str | None) -> datetime | None:
    return datetime.fromisoformat(timestamp) if timestamp else None


def since(then: datetime) -> timedelta:
    return datetime.now(UTC) - then


class Resource:
    def __init__(self, raw: Json) -> None:
        self.metadata: Json = raw["metadata"]
        self.spec: Json = raw.get("spec") or {}
        self.status: Json = raw.get("status") or {}
        self.name: str = self.metadata["name"]
        self.namespace: str = self.metadata.get("namespace", "")
        self.uid: str = self.metadata["uid"]
        self.target = f"{self.namespace}/{self.name}"
        self.labels: dict[str, str] = self.metadata.get("labels") or {}
        self.annotations: dict[str, str] = self.metadata.get("annotations") or {}
        self.deleting = "deletionTimestamp" in self.metadata
        owners = self.metadata.get("ownerReferences") or []
        self.owner: Json = next((owner for owner in owners if owner.get("controller")), {})

    @property
    def created(self) -> datetime:
        return datetime.fromisoformat(self.metadata["creationTimestamp"])

    def condition(self, kind: str) -> Json:
        return next((each for each in self.status.get("conditions") or [] if each["type"] == kind), {})


class Workload(Resource):
    kind: str
    """Items of a list come without theirs."""

    @property
    def revision(self) -> int:
        text = self.annotations.get(REVISION, "")
        return int(text) if text.isdecimal() else 0

    @property
    def replicas(self) -> int:
        return int(self.spec["replicas"])

    @property
    def ready(self) -> int:
        return int(self.status.get("readyReplicas", 0))

    @property
    def images(self) -> str:
        return ", ".join(each.get("image", "") for each in self.spec["template"]["spec"]["containers"])

    @property
    def template(self) -> Json:
        """A copy, without the label that the controller adds to a ReplicaSet's."""
        template: Json = copy.deepcopy(self.spec["template"])
        template["metadata"].get("labels", {}).pop("pod-template-hash", None)
        return template

    @property
    def release(self) -> str:
        """A hash of the template, less the one thing that a restart changes."""
        template = self.spec["template"]
        metadata = template.get("metadata", {})
        labels = {k: v for k, v in metadata.get("labels", {}).items() if k != "pod-template-hash"}
        notes = {k: v for k, v in metadata.get("annotations", {}).items() if k != RESTARTED_AT}
        # Never stored, so it can use a quicker encoding than `fingerprint`.
        encoded = msgspec.json.encode((template["spec"], labels, notes), order="sorted")
        return hashlib.sha256(encoded).hexdigest()

    @property
    def generation(self) -> int:
        return int(self.metadata["generation"])

    @property
    def observed(self) -> bool:
        """Whether the status and the revision describe the present spec."""
        return int(self.status.get("observedGeneration", 0)) >= self.generation

    @property
    def selector(self) -> str:
        """Narrows a list. Selectors can overlap, so ownership is what decides."""
        return ",".join(
            f"{key}={value}" for key, value in self.spec["selector"].get("matchLabels", {}).items()
        )


class ReplicaSet(Workload):
    kind = "ReplicaSet"

    @property
    def rollout(self) -> str:
        """The name of the Argo Rollout that owns it, if one does."""
        return str(self.owner["name"]) if self.owner.get("kind") == "Rollout" else ""

    @property
    def former_revisions(self) -> list[int]:
        """A rollback gives its ReplicaSet a new number. These are the ones that it had before."""
        numbers = self.annotations.get(f"{REVISION}-history", "").split(",")
        return [int(number) for number in numbers if number.isdecimal()]


class Deployment(Workload):
    kind = "Deployment"

    @property
    def paused(self) -> bool:
        return bool(self.spec.get("paused"))

    @property
    def recreates(self) -> bool:
        return bool(self.spec.get("strategy", {}).get("type") == "Recreate")

    @property
    def unsized_spec(self) -> Json:
        return {key: value for key, value in self.spec.items() if key != "replicas"}

    @property
    def progressed_at(self) -> datetime | None:
        """When its latest rollout last moved. Once that has ended, resizes and failing pods leave this be."""
        condition = self.condition("Progressing")
        updated = moment(condition.get("lastUpdateTime"))
        if updated and condition.get("reason") == "ProgressDeadlineExceeded":
            return updated - timedelta(seconds=self.spec["progressDeadlineSeconds"])
        return updated

    @property
    def rolled_out_at(self) -> datetime | None:
        ended = self.condition("Progressing").get("reason") == "NewReplicaSetAvailable"
        return self.progressed_at if ended else None

    def is_template_of(self, other: ReplicaSet) -> bool:
        """An Argo Rollout can take its template from a Deployment, which then stays at 0."""
        if self.replicas or not other.rollout or other.namespace != self.namespace:
            return False
        labels = self.spec["selector"].get("matchLabels")
        return bool(labels.items() <= other.labels.items()) if labels else other.rollout == self.name


class StatefulSet(Workload):
    kind = "StatefulSet"


class DaemonSet(Workload):
    kind = "DaemonSet"

    @property
    def replicas(self) -> int:
        return int(self.status.get("desiredNumberScheduled", 0))

    @property
    def ready(self) -> int:
        return int(self.status.get("numberReady", 0))


PodSet = StatefulSet | DaemonSet
"""A workload that owns its pods directly. Handrail reads these, and changes none."""


def kinds_counted(workloads: Iterable[Workload]) -> str:
    """`6 deployments, 1 statefulset`"""
    kinds = Counter(each.kind.lower() for each in workloads)
    return ", ".join(counted(number, kind) for kind, number in kinds.items()) or "0 deployments"


class Node:
    def __init__(self, raw: Json) -> None:
        node = Resource(raw)
        self.name, self.created = node.name, node.created
        self.ready = node.condition("Ready").get("status") == "True"
        self.cordoned = bool(node.spec.get("unschedulable"))
        # Every node is not ready while it joins, and again as it is taken away.
        joining = node.condition("Ready").get("status") != "Unknown" and since(node.created) < _TIME_TO_JOIN
        leaving = node.deleting or any(each["key"] == _SCALED_AWAY for each in node.spec.get("taints", []))
        self.down = not (self.ready or joining or leaving)
        self.pressures = [kind for kind in _PRESSURES if node.condition(kind).get("status") == "True"]
        if joining and _NO_ROUTE in self.pressures:
            self.pressures.remove(_NO_ROUTE)
        telling = self.pressures if self.ready else ["Ready", *self.pressures]
        self.messages: list[str] = [text for kind in telling if (text := node.condition(kind).get("message"))]
        self.version: str = node.status.get("nodeInfo", {}).get("kubeletVersion", "")
        self.allocatable: dict[str, str] = node.status.get("allocatable", {})

    @property
    def state(self) -> str:
        cordoned = ["SchedulingDisabled"] if self.cordoned else []
        return ", ".join(["Ready" if self.ready else "NotReady", *self.pressures, *cordoned])

    def worst_first(self) -> tuple[bool, bool, bool, str]:
        return self.ready, not self.pressures, not self.cordoned, self.name


class Event(NamedTuple):
    last_seen: datetime
    type: str
    reason: str
    kind: str
    namespace: str
    """Empty for a node, though its events are kept in `default`."""
    name: str
    times: int
    message: str

    @classmethod
    def of(cls, raw: Json) -> "Event":
        about, series, metadata = raw["involvedObject"], raw.get("series") or {}, raw["metadata"]
        seen = series.get("lastObservedTime") or raw.get("lastTimestamp") or raw.get("eventTime")
        return cls(
            last_seen=datetime.fromisoformat(seen or metadata["creationTimestamp"]),
            type=raw.get("type", ""),
            reason=raw.get("reason", ""),
            kind=about.get("kind", ""),
            namespace=about.get("namespace", ""),
            name=about.get("name", ""),
            times=(series or raw).get("count") or 1,
            message=without_curls_meter(raw.get("message", "")),
        )
