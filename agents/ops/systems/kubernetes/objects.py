"""Views of the API's objects. Each keeps its JSON whole, with the fields that we know nothing about."""

import copy
import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.ops.systems.kubernetes.api import Json

REVISION = "deployment.kubernetes.io/revision"
RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
CHANGE_CAUSE = "kubernetes.io/change-cause"
PLAN = "handrail/plan"

_STARTING = ("ContainerCreating", "PodInitializing")


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def age(timestamp: str) -> str:
    seconds = max(0, int((datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()))
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


class Resource:
    def __init__(self, raw: Json) -> None:
        self.metadata: Json = raw["metadata"]
        self.spec: Json = raw["spec"]
        self.status: Json = raw.get("status") or {}
        self.name: str = self.metadata["name"]
        self.namespace: str = self.metadata["namespace"]
        self.uid: str = self.metadata["uid"]
        self.target = f"{self.namespace}/{self.name}"
        self.labels: dict[str, str] = self.metadata.get("labels") or {}
        self.annotations: dict[str, str] = self.metadata.get("annotations") or {}
        self.deleting = "deletionTimestamp" in self.metadata
        owners = self.metadata.get("ownerReferences") or []
        self.owner: Json = next((owner for owner in owners if owner.get("controller")), {})

    @property
    def age(self) -> str:
        return age(self.metadata["creationTimestamp"])

    def condition(self, kind: str) -> Json:
        return next((each for each in self.status.get("conditions") or [] if each["type"] == kind), {})


class Workload(Resource):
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
    def release(self) -> Json:
        """The template, less the one thing that a restart changes."""
        template = self.template
        template["metadata"].setdefault("annotations", {}).pop(RESTARTED_AT, None)
        return template


class ReplicaSet(Workload):
    @property
    def former_revisions(self) -> list[int]:
        """A rollback gives its ReplicaSet a new number. These are the ones that it had before."""
        numbers = self.annotations.get(f"{REVISION}-history", "").split(",")
        return [int(number) for number in numbers if number.isdecimal()]


class Deployment(Workload):
    @property
    def generation(self) -> int:
        return int(self.metadata["generation"])

    @property
    def observed(self) -> bool:
        """Whether the status and the revision describe the present spec."""
        return int(self.status.get("observedGeneration", 0)) >= self.generation

    @property
    def paused(self) -> bool:
        return bool(self.spec.get("paused"))

    @property
    def unsized_spec(self) -> Json:
        return {key: value for key, value in self.spec.items() if key != "replicas"}

    @property
    def selector(self) -> str:
        """Narrows a list. Selectors can overlap, so ownership is what decides."""
        return ",".join(
            f"{key}={value}" for key, value in self.spec["selector"].get("matchLabels", {}).items()
        )


@dataclass(frozen=True)
class Container:
    name: str
    ready: bool
    restarts: int
    trouble: str
    """`CrashLoopBackOff`, or empty."""
    waiting: bool
    last_exit: str

    @classmethod
    def from_status(cls, status: Json) -> "Container":
        state = status.get("state") or {}
        waiting = state.get("waiting", {}).get("reason", "")
        ended = state.get("terminated") or {}
        trouble = ended.get("reason", "Error") if ended.get("exitCode") else waiting
        last = ended or (status.get("lastState") or {}).get("terminated") or {}
        return cls(
            name=status["name"],
            ready=status.get("ready", False),
            restarts=status.get("restartCount", 0),
            trouble="" if trouble in _STARTING else trouble,
            waiting=bool(waiting),
            last_exit=f"{last.get('reason', 'Error')}, exit code {last['exitCode']}" if last else "",
        )


class Pod(Resource):
    @property
    def containers(self) -> list[Container]:
        statuses = [*self.status.get("initContainerStatuses", []), *self.status.get("containerStatuses", [])]
        return [Container.from_status(status) for status in statuses]

    @property
    def troubled(self) -> Container | None:
        return next((container for container in self.containers if container.trouble), None)

    @property
    def restarts(self) -> int:
        return sum(container.restarts for container in self.containers)

    @property
    def well(self) -> bool:
        return self.condition("Ready").get("status") == "True" or self.status.get("phase") == "Succeeded"

    @property
    def state(self) -> str:
        if self.deleting:
            return "Terminating"
        if troubled := self.troubled:
            return troubled.trouble
        reason = self.status.get("reason") or self.condition("PodScheduled").get("reason")
        phase = self.status.get("phase", "Pending")
        return str(reason or ("NotReady" if phase == "Running" and not self.well else phase))

    def worst_first(self) -> tuple[bool, bool, bool, int, str]:
        return self.deleting, self.troubled is None, self.well, -self.restarts, self.target
