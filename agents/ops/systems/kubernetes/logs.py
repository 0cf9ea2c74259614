"""The tool that reads a pod's log."""

from agents.duration import parse_duration
from agents.errors import Mistake, Refused
from agents.ops.shown import LogTail
from agents.ops.systems.kubernetes.api import LogGone
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.objects import Deployment, StatefulSet
from agents.ops.systems.kubernetes.pods import Brood, Pod
from agents.tools import Evidence, read

_NO_CONTAINER_LEFT = ('" is terminated', '" is not available')


@read("read logs")
async def logs(
    cluster: Cluster,
    target: str,
    lines: int = 50,
    previous: bool = False,
    since: str = "",
    containing: str = "",
    container: str = "",
    among: int = 0,
) -> Evidence:
    """Read the end of a pod's log. Of several pods or containers, the one in most trouble is read.

    Args:
        target: A workload, a Job, a CronJob or a pod, as NAMESPACE/NAME or NAME.
        lines: How many lines, 500 at most.
        previous: Read the container's run before its last restart.
        since: Only lines newer than this, such as 90s, 10m or 2h.
        containing: Only lines that hold this text, in any case. Not a pattern.
        container: Read this container of the pod instead.
        among: Seek that text in only this many of the newest lines.
    """
    tail, seconds = LogTail(lines, containing, of_a_span=bool(since)), _seconds(since)
    scope = await cluster.find.workload_or_pod(target)
    found = scope.latest_run if isinstance(scope, Brood) else await cluster.find.pods_of(scope)
    if not found and isinstance(scope, Deployment | StatefulSet) and not scope.replicas:
        raise Mistake(f"{scope.target} is scaled to 0, so it has no pods and no logs.")
    if not found:
        raise Mistake(f"{scope.target} has no pods, so it has no logs. Its events may say why.")
    # An evicted pod's log is gone, and one that is only starting has none yet.
    pod = min(found, key=lambda each: (each.replaced, previous and not each.restarts, _yet_to_run(each)))
    worst = pod.troubled or (pod.most_restarted if previous else pod.awaited)
    container = container.strip() or (worst.name if worst else pod.main_container)
    if container not in pod.container_names:
        raise Mistake(f"{pod.target} has no such container. It has: {', '.join(pod.container_names)}.")
    if pod.phase == "Pending" and not pod.node:
        raise _not_started(pod, container)
    # Between a crash and the next start, the run that has just ended is the only one whose log is kept.
    if any(each.name == container and each.ended and each.restarts for each in pod.containers):
        previous = False
    searched = str(among) if among > 0 else ""
    query = {
        "container": container,
        "tailLines": searched if containing else str(tail.limit),
        "sinceSeconds": seconds,
        "previous": "true" if previous else "",
    }
    try:
        await cluster.api.log(pod.namespace, pod.name, query, tail)
    except Refused as error:
        if "is waiting to start" in str(error):
            raise _not_started(pod, container) from None
        if pod.phase in ("Failed", "Succeeded") and str(error).endswith(_NO_CONTAINER_LEFT):
            ended = f"{pod.target} has ended ({pod.state}), and its node keeps no log of it. {pod.message}"
            raise Mistake(ended.strip()) from None
        if not previous or not (isinstance(error, LogGone) or "previous terminated container" in str(error)):
            raise
        why = "is no longer kept" if pod.restarts else "does not exist, as it has not restarted"
        raise Mistake(f"An earlier log of {pod.target} {why}. Ask without `previous`.") from None
    others = ", ".join(name for name in pod.container_names if name != container)
    source = pod.target + (others and f", container {container} (it also has {others})")
    source += (" before its restart" if previous else "") + (since and f" in the last {since}")
    return tail.evidence(source, {"pod": pod.target, "container": container, "status": pod.state})


def _yet_to_run(pod: Pod) -> bool:
    return pod.phase == "Pending" and not (pod.troubled or pod.awaited)


def _not_started(pod: Pod, container: str) -> Mistake:
    which = f"Container {container} of " if pod.container_names[1:] else ""
    return Mistake(
        f"{which}{pod.target} has not started ({pod.state}), so it has no log. "
        f"For the cause, ask for `events {pod.target}`."
    )


def _seconds(since: str) -> str:
    try:
        return since and str(int(parse_duration(since).total_seconds()))
    except ValueError as error:
        raise Mistake(f"For `since`, {error}.") from None
