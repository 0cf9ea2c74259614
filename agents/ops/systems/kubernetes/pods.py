"""What is kept of a pod. A cluster has thousands, so their JSON is not."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from agents.ops.names import cronjob_of
from agents.ops.systems.kubernetes.api import Json
from agents.ops.systems.kubernetes.objects import Resource, moment

_STARTING = ("ContainerCreating", "PodInitializing")


@dataclass(frozen=True, slots=True)
class Exit:
    reason: str
    code: int
    started: datetime | None
    ended: datetime | None

    def __str__(self) -> str:
        return f"{self.reason}, exit code {self.code}"

    @classmethod
    def of(cls, state: Json) -> "Exit":
        times = moment(state.get("startedAt")), moment(state.get("finishedAt"))
        return cls(state.get("reason", "Error"), state["exitCode"], *times)


@dataclass(frozen=True, slots=True)
class Container:
    name: str
    ready: bool
    """Also true of an init container that has done its work."""
    restarts: int
    trouble: str
    """`CrashLoopBackOff`, or empty."""
    message: str
    waiting: bool
    ended: bool
    started: datetime | None
    last_exit: Exit | None

    @classmethod
    def from_status(cls, status: Json) -> "Container":
        state = status.get("state") or {}
        waiting, ended = state.get("waiting") or {}, state.get("terminated") or {}
        trouble = ended.get("reason", "Error") if ended.get("exitCode") else waiting.get("reason", "")
        last = ended or (status.get("lastState") or {}).get("terminated")
        return cls(
            name=status["name"],
            ready=status.get("ready", False),
            restarts=status.get("restartCount", 0),
            trouble="" if trouble in _STARTING else trouble,
            message=(waiting or ended).get("message", ""),
            waiting=bool(waiting),
            ended=bool(ended),
            started=moment((state.get("running") or {}).get("startedAt")),
            last_exit=Exit.of(last) if last else None,
        )

    @property
    def failure(self) -> str:
        """`CrashLoopBackOff (Error, exit code 1)`"""
        return f"{self.trouble} ({self.last_exit})" if self.waiting and self.last_exit else self.trouble


class Maker(NamedTuple):
    """What owns a pod, known from the pod alone: Handrail has no right to read Jobs."""

    kind: str
    name: str

    @classmethod
    def of(cls, owner: Json) -> "Maker":
        # A node owns its static pods, but its name must not stand for those few.
        return cls("", "") if owner.get("kind", "Node") == "Node" else cls(owner["kind"], owner["name"])

    @property
    def parent(self) -> "Maker":
        """A CronJob names its Jobs by the minute, and a ReplicaSet is named by a hash. Else itself."""
        if self.kind == "Job" and (cronjob := cronjob_of(self.name)):
            return Maker("CronJob", cronjob)
        if self.kind == "ReplicaSet" and (revision := re.fullmatch(r"(.+)-[a-z0-9]{6,10}", self.name)):
            return Maker("workload", revision[1])
        return self


class Pod:
    def __init__(self, raw: Json) -> None:
        pod = Resource(raw)
        self.name, self.namespace, self.target = pod.name, pod.namespace, pod.target
        self.created = pod.created
        self.owner_uid: str = pod.owner.get("uid", "")
        self.maker = Maker.of(pod.owner)
        self.node: str = pod.spec.get("nodeName", "")
        self.restart_policy: str = pod.spec.get("restartPolicy", "")
        self.deleting = pod.deleting
        self.due_to_stop = moment(pod.metadata.get("deletionTimestamp"))
        self.phase: str = pod.status.get("phase", "Pending")
        self.ready = pod.condition("Ready").get("status") == "True"
        self.initializing = pod.condition("Initialized").get("status") != "True"
        scheduling = pod.condition("PodScheduled")
        self.reason: str = pod.status.get("reason") or scheduling.get("reason", "")
        self.message: str = pod.status.get("message") or scheduling.get("message", "")
        statuses = [*pod.status.get("initContainerStatuses", []), *pod.status.get("containerStatuses", [])]
        self.containers = tuple(map(Container.from_status, statuses))
        names: list[str] = [each["name"] for each in pod.spec["containers"]]
        self.container_names = (*names, *(each["name"] for each in pod.spec.get("initContainers", [])))
        default = pod.annotations.get("kubectl.kubernetes.io/default-container", "")
        self.main_container = default if default in names else names[0]
        self.warm_up = _warm_up(pod.spec, self.containers)
        """How long its own probes give it to start."""

    @property
    def troubled(self) -> Container | None:
        if self.phase == "Succeeded":  # its sidecars were killed, whatever their exit codes
            return None
        return next((container for container in self.containers if container.trouble), None)

    @property
    def awaited(self) -> Container | None:
        """One that runs but is not ready. Init containers start in turn, so the last holds up the rest."""
        unready = [each for each in self.containers if each.started and not each.ready]
        return min(reversed(unready), key=lambda each: each.name != self.main_container, default=None)

    @property
    def replaced(self) -> bool:
        """Evicted, or ended with its node. Another has its place, but it can stay listed for months."""
        return self.maker.kind == "ReplicaSet" and self.phase in ("Failed", "Succeeded")

    @property
    def ended(self) -> datetime:
        """Of a pod that has ended. One whose containers never ran is dated by its creation."""
        exits = (each.last_exit.ended for each in self.containers if each.last_exit)
        return max(filter(None, exits), default=self.created)

    @property
    def serves(self) -> bool:
        """Whether it is meant to stay up and ready, as a Job's pod is not."""
        if self.maker.kind in ("ReplicaSet", "StatefulSet", "DaemonSet"):
            return True
        # Some operators, such as Strimzi, make their pods themselves.
        return bool(self.maker.kind) and self.restart_policy == "Always"

    @property
    def most_restarted(self) -> Container | None:
        """A node's reboot restarts them all alike."""
        return max(
            self._restarted, key=lambda each: (each.restarts, each.name == self.main_container), default=None
        )

    @property
    def restarts(self) -> int:
        return sum(container.restarts for container in self._restarted)

    @property
    def _restarted(self) -> list[Container]:
        """As for kubectl, an init container that has done its work no longer counts."""
        return [each for each in self.containers if each.restarts and not (each.ready and each.ended)]

    @property
    def well(self) -> bool:
        return self.ready or self.phase == "Succeeded"

    @property
    def unready(self) -> bool:
        """One that has ended is not: it will never be ready, and nothing waits for it."""
        return not self.well and self.phase != "Failed"

    @property
    def state(self) -> str:
        if self.deleting:
            return "Terminating"
        # Why a pod was ended says more than how its containers took it.
        if (troubled := self.troubled) and not (self.phase == "Failed" and self.reason):
            return troubled.trouble
        return self.reason or ("NotReady" if self.phase == "Running" and not self.well else self.phase)

    def worst_first(self) -> tuple[bool, bool, bool, bool, int, str]:
        untroubled = self.replaced or not self.troubled
        return self.deleting, untroubled, self.well, self.replaced, -self.restarts, self.target


class Brood:
    """The pods of something that Handrail does not read itself, such as a Job or a CronJob."""

    def __init__(self, maker: Maker, pods: list[Pod]) -> None:
        self.kind, self.name, self.pods = maker.kind, maker.name, pods
        self.namespace = pods[0].namespace
        self.target = f"{self.namespace}/{self.name}"

    @property
    def latest_run(self) -> list[Pod]:
        """Worst first. A run that failed long ago is kept beside those that have passed since."""
        newest = max(self.pods, key=lambda pod: (pod.created, pod.name))
        current = (pod for pod in self.pods if pod.serves or pod.maker == newest.maker)
        return sorted(current, key=Pod.worst_first)

    def covers(self, kind: str, name: str) -> bool:
        """Itself, and its Jobs or ReplicaSets. One that failed often has no pod left."""
        maker = Maker("workload" if kind == "Rollout" else kind, name)
        return (self.kind, self.name) in (maker, maker.parent)


def _warm_up(spec: Json, containers: tuple[Container, ...]) -> timedelta:
    # Istio gives its proxy ten minutes. Once that is up, they are no excuse for the container beside it.
    ready = {each.name for each in containers if each.ready}
    excluded = ready if len(ready) < len(containers) else set()

    def seconds(container: Json) -> int:
        return 0 if container["name"] in excluded else _warm_up_seconds(container)

    # Native sidecars start one by one, before the rest.
    sidecars = [each for each in spec.get("initContainers", []) if each.get("restartPolicy")]
    return timedelta(seconds=sum(map(seconds, sidecars)) + max(map(seconds, spec["containers"])))


def _warm_up_seconds(container: Json) -> int:
    startup, readiness = container.get("startupProbe") or {}, container.get("readinessProbe") or {}
    tries = startup.get("failureThreshold", 0) * startup.get("periodSeconds", 10)
    return int(tries + startup.get("initialDelaySeconds", 0) + readiness.get("initialDelaySeconds", 0))
