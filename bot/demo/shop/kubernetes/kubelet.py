"""Runs no container. What becomes of a pod depends on its image, unless `fates` says otherwise."""

import functools
from collections import deque
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta

from bot.demo.shop.kubernetes.fates import fate, has_run, plain_log, pod_status, warning
from bot.demo.shop.kubernetes.store import Json, StatusError, Store, timestamp

LogOf = Callable[[str, datetime], Iterable[str]]
"""The lines that a container of this image has written, ending at this time.

A line that starts with a timestamp was written then, and any other just now.
"""


class Kubelet:
    def __init__(
        self, store: Store, pod_start: float, broken_images: Collection[str], log_of: LogOf | None
    ) -> None:
        self._store = store
        self._first_seen: dict[str, datetime] = {}
        self.fates = dict.fromkeys(broken_images, "crash")
        """By a pod's name or an image. An empty fate is a cure."""
        self.pod_start = pod_start
        self.log_of = log_of

    def run(self) -> None:
        pods, now = self._store.items("pods"), self._store.now()
        uids = [pod["metadata"]["uid"] for pod in pods]
        self._first_seen = {uid: self._first_seen.get(uid, now) for uid in uids}
        for uid, pod in zip(uids, pods, strict=True):
            born = self._first_seen[uid]
            starting = (now - born).total_seconds() < self.pod_start
            fate_of = (lambda _: "stuck") if starting else functools.partial(self._fate, pod)
            status = pod_status(pod, fate_of, born, now)
            if status != pod["status"]:
                self._store.save("pods", pod | {"status": status})
                self._announce(pod, status, fate_of)

    def log(self, pod: Json, query: dict[str, str]) -> Iterable[str]:
        statuses = pod["status"].get("containerStatuses", [])
        name = query.get("container", pod["spec"]["containers"][0]["name"])
        status = next((each for each in statuses if each["name"] == name), None)
        subject = f'container "{name}" in pod "{pod["metadata"]["name"]}"'
        if status is None or not has_run(status):
            raise StatusError(400, "BadRequest", f"{subject} is waiting to start")
        if query.get("previous") == "true" and not status["restartCount"]:
            raise StatusError(400, "BadRequest", f"previous terminated {subject} not found")
        image, now = status["image"], self._store.now()
        lines = self.log_of(image, now) if self.log_of else plain_log(image, self._fate(pod, image))
        if "tailLines" in query:
            lines = deque(lines, maxlen=int(query["tailLines"]))
        if "sinceSeconds" in query:
            oldest = timestamp(now - timedelta(seconds=int(query["sinceSeconds"])))
            lines = (line for line in lines if line[19:20] != "Z" or line >= oldest)
        return lines

    def _fate(self, pod: Json, image: str) -> str:
        return self.fates.get(pod["metadata"]["name"], self.fates.get(image, fate(image)))

    def _announce(self, pod: Json, status: Json, fate_of: Callable[[str], str]) -> None:
        restarts = {each["name"]: each["restartCount"] for each in status.get("containerStatuses", [])}
        for container in pod["spec"]["containers"]:
            its_fate = fate_of(container["image"])
            if not its_fate:
                self._store.record(pod, "Normal", "Started", f"Started container {container['name']}")
            elif told := warning(container, its_fate):
                self._forget(pod, told[0])
                self._store.record(pod, "Warning", *told, count=restarts.get(container["name"]) or 1)

    def _forget(self, pod: Json, reason: str) -> None:
        """A repeated event is one event with a count."""
        for event in self._store.items("events", pod["metadata"]["namespace"]):
            if event.get("reason") == reason and event["involvedObject"].get("uid") == pod["metadata"]["uid"]:
                self._store.delete("events", event)
