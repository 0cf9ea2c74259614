"""The tools that read. None of them shows a container's environment."""

import asyncio
import time

from agents.duration import Duration
from agents.errors import Mistake, Refused
from agents.ops.shown import LogTail, Row, age, counted, length_of, table, tally
from agents.ops.systems.docker.api import Gone, Json, LogBroken, without_frames
from agents.ops.systems.docker.container import Container, Listed
from agents.ops.systems.docker.engine import Engine
from agents.tools import Evidence, read
from agents.updates import Text

MOST_MEASURED = 100
MOST_LINES_SEARCHED = 500_000


@read("list containers")
async def containers(engine: Engine) -> Evidence:
    """List containers, stopped ones too, with their state, health and image, worst first."""
    found = await engine.listed()
    rows: list[Row] = [(each.name, each.status, each.health, each.image) for each in found]
    summary = tally(len(found), "container", sum(each.unwell for each in found), "not healthy")
    if stopped := sum(each.state in ("exited", "created", "dead") for each in found):
        summary += f", {stopped:,} stopped"
    return Evidence(
        summary=summary, shown=table("Containers", ("container", "status", "health", "image"), rows)
    )


@read("read health")
async def container_health(engine: Engine, target: str) -> Evidence:
    """Read one container's state and restarts, and what its last health probes printed.

    Args:
        target: The container's name, Compose service or id.
    """
    live = await engine.find(target)
    summary = f"{live.name}: {live.condition}"
    facts: Json = {"image": live.image, "restart_policy": live.policy, "error": live.error}
    if not live.probes:
        probes = "No health probe has run yet." if live.is_probed else "It has no health check."
        text = " ".join(filter(None, [f"{summary}.", probes, live.error]))
        return Evidence(summary=summary, shown=Text(text=text, source="handrail"), facts=facts)
    rows: list[Row] = [
        (f"{age(probe['End'])} ago", "failed" if probe["ExitCode"] else "passed", probe["Output"])
        for probe in live.probes
    ]
    return Evidence(summary=summary, shown=table(summary, ("probe", "result", "output"), rows), facts=facts)


@read("read stats")
async def container_stats(engine: Engine, target: str = "") -> Evidence:
    """Measure the CPU and memory of running containers, busiest first. 100% CPU is one core.

    Args:
        target: A container's name, Compose service or id. Empty for all.
    """
    found: list[Container | Listed] = (
        [await engine.find(target)] if target.strip() else [*await engine.listed()]
    )
    running = [each for each in found if each.state == "running"]
    if target.strip() and not running:
        raise Mistake(f"{found[0].name} is {found[0].state}, so there is nothing to measure. Read its logs.")
    samples = await asyncio.gather(*(_sample(engine, each.id) for each in running[:MOST_MEASURED]))
    measured = [
        (each.name, _cpu_percent(sample), *_memory(sample["memory_stats"]))
        for each, sample in zip(running, samples, strict=False)
        if sample.get("memory_stats") or sample.get("cpu_stats", {}).get("system_cpu_usage")
    ]
    measured.sort(key=lambda row: -max(row[1], row[-1]))
    summary = counted(len(measured), "container")
    if left_out := len(running) - len(measured):
        summary += f", {left_out:,} more not measured"
    columns = ("container", "CPU %", "memory MiB", "limit MiB", "memory %")
    return Evidence(summary=summary, shown=table("CPU and memory", columns, measured))


@read("read logs")
async def container_logs(
    engine: Engine,
    target: str,
    lines: int = 50,
    since: Duration | None = None,
    containing: str = "",
    among: int = 0,
) -> Evidence:
    """Read the end of a container's log, with its earlier runs.

    Args:
        target: The container's name, Compose service or id.
        lines: How many lines, 500 at most.
        since: Only this far back, such as 15m.
        containing: Only lines that hold this text, in any case.
        among: Seek that text in only this many of the newest lines.
    """
    tail = LogTail(lines, containing, of_a_span=bool(since))
    live = await engine.find(target)
    searched = among if 0 < among < MOST_LINES_SEARCHED else MOST_LINES_SEARCHED
    query = {"stdout": "1", "stderr": "1", "tail": str(searched if containing else tail.limit)}
    source = live.name
    if since:
        query["since"] = str(max(0, int(time.time() - since.total_seconds())))
        source += f" in the last {length_of(since)}"
    async with engine.api.request("GET", f"/containers/{live.id}/logs", query) as reply:
        chunks = reply.content.iter_any()
        try:
            await tail.read(chunks if live.tty else without_frames(chunks))
        except LogBroken as why:
            if not tail.lines:
                raise Refused(
                    f"Docker could not read all of {live.name}'s log: {why}. "
                    "Its newest lines may still come, with `last 10` and no `grep`."
                ) from None
            source += f" (Docker could not read the rest: {why})"
    return tail.evidence(source, {"container": live.name, "state": live.condition})


async def _sample(engine: Engine, container_id: str) -> Json:
    """Docker takes a second or two, since CPU use is the difference between two readings."""
    try:
        # Stats end with HTTP 200 and no body if the container is removed between the readings.
        path = f"/containers/{container_id}/stats"
        return dict(await engine.api.json(path, empty_if_gone=True, stream="false"))
    except Gone:
        return {}


def _cpu_percent(sample: Json) -> float:
    now, before = sample["cpu_stats"], sample["precpu_stats"]
    used = now["cpu_usage"]["total_usage"] - before["cpu_usage"]["total_usage"]
    passed = now.get("system_cpu_usage", 0) - before.get("system_cpu_usage", 0)
    cores = now.get("online_cpus") or len(now["cpu_usage"].get("percpu_usage") or ())
    return round(float(100 * cores * used / passed), 1) if used > 0 and passed > 0 else 0.0


def _memory(stats: Json) -> tuple[float, float, float]:
    """Used MiB, the limit and their ratio. As in `docker stats`, idle file cache is not counted."""
    usage, limit, detail = stats.get("usage", 0), stats.get("limit", 0), stats.get("stats") or {}
    cache = detail.get("total_inactive_file", detail.get("inactive_file", 0))  # cgroup v1, then v2
    used = usage - cache if cache < usage else usage
    return round(used / 2**20, 1), round(limit / 2**20, 1), round(100 * used / limit, 1) if limit else 0.0
