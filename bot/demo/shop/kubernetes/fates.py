"""What can become of a pod, and the status, events and log that go with each fate."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from bot.demo.shop.kubernetes.store import Json, timestamp

_WAITING = {
    "crash": "CrashLoopBackOff",
    "oom": "CrashLoopBackOff",
    "unpullable": "ImagePullBackOff",
    "misconfigured": "CreateContainerConfigError",
    "stuck": "ContainerCreating",
}
FATES = (*_WAITING, "unschedulable", "unready", "cutoff", "flapping")
"""`cutoff` runs unready for want of its database. `flapping` is ready between crashes."""

_NO_ROOM = "0/3 nodes are available: 3 Insufficient memory."
_MESSAGES = {
    "unpullable": 'Back-off pulling image "{image}"',
    "misconfigured": 'secret "{name}-keys" not found',
}
_BACK_OFF = ("BackOff", "Back-off restarting failed container {name}")
_WARNINGS = {
    "crash": _BACK_OFF,
    "oom": _BACK_OFF,
    "unpullable": ("Failed", 'Failed to pull image "{image}": not found'),
    "misconfigured": ("Failed", f"Error: {_MESSAGES['misconfigured']}"),
    "unschedulable": ("FailedScheduling", _NO_ROOM),
    "unready": (
        "Unhealthy",
        'Readiness probe failed: Get "http://10.0.0.7:8080/ready": dial tcp 10.0.0.7:8080: '
        "connect: connection refused",
    ),
    "cutoff": ("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503"),
}
_LAST_WORDS = {
    "crash": "exiting with status 1",
    "flapping": "exiting with status 1",
    "oom": "loading the cache",
    "unready": "all 16 workers are busy",
    "cutoff": "ERROR dial tcp db:5432: connect: connection refused",
}
_FLAP = timedelta(seconds=20)


def fate(image: str) -> str:
    """The fate that is named in the image, or empty for one that just runs."""
    return next((word for word in FATES if word in image), "")


def plain_log(image: str, its_fate: str) -> list[str]:
    return [f"starting {image}", _LAST_WORDS.get(its_fate, "ready")]


def warning(container: Json, its_fate: str) -> tuple[str, str] | None:
    """An event's reason and message."""
    told = _WARNINGS.get(its_fate)
    return told and (told[0], told[1].format_map(container))


def pod_status(
    pod: Json, fate_of: Callable[[str], str] = fate, born: datetime | None = None, now: datetime | None = None
) -> Json:
    now = now or datetime.now(UTC)
    fates = [(each, fate_of(each["image"])) for each in pod["spec"]["containers"]]
    if any(its_fate == "unschedulable" for _, its_fate in fates):
        unplaced = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": _NO_ROOM}
        return {"phase": "Pending", "conditions": [unplaced]}
    containers = [_container_status(each, its_fate, born or now, now) for each, its_fate in fates]
    return {
        "phase": "Running" if all(map(has_run, containers)) else "Pending",
        "conditions": [{"type": "Ready", "status": str(all(each["ready"] for each in containers))}],
        "containerStatuses": containers,
    }


def has_run(status: Json) -> bool:
    return bool("running" in status["state"] or status["restartCount"])


def _container_status(container: Json, its_fate: str, born: datetime, now: datetime) -> Json:
    status = {key: container[key] for key in ("name", "image")} | {
        "imageID": "",
        "ready": its_fate in ("", "flapping"),
        "restartCount": 0,
        "state": {"running": {"startedAt": timestamp(born)}},
    }
    if its_fate in _WAITING:
        message = _MESSAGES.get(its_fate, "").format_map(container)
        status["state"] = {
            "waiting": {"reason": _WAITING[its_fate]} | ({"message": message} if message else {})
        }
    if its_fate in ("crash", "oom"):
        last = (
            {"reason": "OOMKilled", "exitCode": 137}
            if its_fate == "oom"
            else {"reason": "Error", "exitCode": 1}
        )
        status |= {"restartCount": _restarts(now - born), "lastState": {"terminated": last}}
    if its_fate == "flapping":
        runs = (now - born) // _FLAP
        began, crashed = (timestamp(born + _FLAP * number) for number in (runs - 1, runs))
        last = {"reason": "Error", "exitCode": 1, "startedAt": began, "finishedAt": crashed}
        status["state"] = {"running": {"startedAt": crashed}}
        status |= {"restartCount": 2 + runs, "lastState": {"terminated": last}}
    return status


def _restarts(age: timedelta) -> int:
    """The wait between restarts doubles from ten seconds up to five minutes."""
    seconds = int(age.total_seconds())
    return 1 + sum(seconds >= due for due in (10, 30, 70, 150)) + max(0, seconds - 10) // 300
