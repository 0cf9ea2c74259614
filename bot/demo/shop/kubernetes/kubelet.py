"""Runs no container. What becomes of a pod depends on its image alone."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from bot.demo.shop.kubernetes.store import Json, StatusError, Store

LogOf = Callable[[str, datetime], list[str]]
"""The lines that a container of this image has written, ending at this time."""

_FATES = {"crash": "CrashLoopBackOff", "unpullable": "ImagePullBackOff", "stuck": "ContainerCreating"}


def fate(image: str) -> str:
    """Why a container of this image is kept waiting, or empty if it runs."""
    return next((reason for word, reason in _FATES.items() if word in image), "")


def pod_status(pod: Json, fate_of: Callable[[str], str] = fate, restarts: int = 1) -> Json:
    containers = [
        _container_status(each, fate_of(each["image"]), restarts) for each in pod["spec"]["containers"]
    ]
    started = all(each["ready"] or each["restartCount"] for each in containers)
    return {
        "phase": "Running" if started else "Pending",
        "conditions": [{"type": "Ready", "status": str(all(each["ready"] for each in containers))}],
        "containerStatuses": containers,
    }


def _container_status(container: Json, waiting: str, restarts: int) -> Json:
    status = {
        "name": container["name"],
        "image": container["image"],
        "imageID": "",
        "ready": not waiting,
        "restartCount": 0,
        "state": {"waiting": {"reason": waiting}} if waiting else {"running": {}},
    }
    if waiting == "CrashLoopBackOff":
        status |= {"restartCount": restarts, "lastState": {"terminated": {"reason": "Error", "exitCode": 1}}}
    return status


def plain_log(image: str, until: datetime) -> list[str]:
    return [f"starting {image}", "exiting with status 1" if fate(image) else "ready"]


class Kubelet:
    def __init__(self, store: Store, pod_start: float, broken_images: Collection[str], log_of: LogOf) -> None:
        self._store = store
        self._broken_images = broken_images
        self._first_seen: dict[str, datetime] = {}
        self.pod_start = pod_start
        self.log_of = log_of

    def run(self) -> None:
        pods, now = self._store.items("pods"), self._store.now()
        uids = [pod["metadata"]["uid"] for pod in pods]
        self._first_seen = {uid: self._first_seen.get(uid, now) for uid in uids}
        for uid, pod in zip(uids, pods, strict=True):
            age = now - self._first_seen[uid]
            if age.total_seconds() < self.pod_start:
                status = pod_status(pod, lambda _: "ContainerCreating")
            else:
                status = pod_status(pod, self._fate, _restarts(age))
            if status != pod["status"]:
                self._store.save("pods", pod | {"status": status})
                self._announce(pod, status)

    def log(self, pod: Json, query: dict[str, str]) -> bytes:
        statuses = pod["status"].get("containerStatuses", [])
        name = query.get("container", pod["spec"]["containers"][0]["name"])
        status = next((each for each in statuses if each["name"] == name), None)
        subject = f'container "{name}" in pod "{pod["metadata"]["name"]}"'
        if status is None or not (status["ready"] or status["restartCount"]):
            raise StatusError(400, "BadRequest", f"{subject} is waiting to start")
        if query.get("previous") == "true" and not status["restartCount"]:
            raise StatusError(400, "BadRequest", f"previous terminated {subject} not found")
        lines = self.log_of(status["image"], self._store.now())[-int(query.get("tailLines", 0)) :]
        return "".join(f"{line}\n" for line in lines).encode()[: int(query.get("limitBytes", 0)) or None]

    def _fate(self, image: str) -> str:
        return "CrashLoopBackOff" if image in self._broken_images else fate(image)

    def _announce(self, pod: Json, status: Json) -> None:
        for container in status["containerStatuses"]:
            if container["ready"]:
                self._store.record(pod, "Normal", "Started", f"Started container {container['name']}")
            elif restarts := container["restartCount"]:
                self._forget_back_off(pod)
                message = f"Back-off restarting failed container {container['name']}"
                self._store.record(pod, "Warning", "BackOff", message, count=restarts)

    def _forget_back_off(self, pod: Json) -> None:
        """A repeated event is one event with a count."""
        for event in self._store.items("events", pod["metadata"]["namespace"]):
            if (
                event.get("reason") == "BackOff"
                and event["involvedObject"].get("uid") == pod["metadata"]["uid"]
            ):
                self._store.delete("events", event)


def _restarts(age: timedelta) -> int:
    """The wait between restarts doubles from ten seconds up to five minutes."""
    seconds = int(age.total_seconds())
    return 1 + sum(seconds >= due for due in (10, 30, 70, 150)) + max(0, seconds - 10) // 300
