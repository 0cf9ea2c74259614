"""Which containers are in trouble, and whether a restart would help."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from agents.errors import HandrailError
from agents.ops.findings import Finding, Fix, Level, Service, Sound, beside
from agents.ops.shown import age, counted, length_of, shortened
from agents.ops.symptoms import since_recovery, unreachable_in
from agents.ops.systems.docker.changes import restart_call
from agents.ops.systems.docker.container import Container, Listed
from agents.ops.systems.docker.engine import Engine
from agents.ops.systems.docker.reads import container_logs
from agents.updates import Text

LATELY = timedelta(hours=1)
FRESH_START = timedelta(minutes=5)
"""A container that fails this soon after a start would fail after another."""
BRIEF_RUN = timedelta(minutes=1)
MOST_INSPECTED = 200
LOG_SECONDS, LOG_SPAN = 3, timedelta(minutes=15)

_STOP_SIGNALS = (130, 137, 143)
_KEPT_UP = ("always", "unless-stopped")
"""These policies bring a container back from anything but `docker stop`."""
_MAY_BE_CUT_OFF = ("unhealthy", "restart_loop", "exited")


async def check(engine: Engine) -> list[Finding]:
    listed = await engine.listed()
    services = _services(listed)
    awaited = {(each.project, service) for each in listed for service in each.awaits}
    jobs = {each.id for each in listed if each.one_off or (each.project, each.service) in awaited}
    suspects = [each for each in listed if _needs_a_look(each)]
    inspected = await asyncio.gather(*(engine.inspect(each.id) for each in suspects[:MOST_INSPECTED]))
    judged = [
        (live, _finding(engine, live, services[live.id], *fault))
        for live in inspected
        if live and (fault := _fault(live, is_job=live.id in jobs))
    ]
    found = list(await asyncio.gather(*(_unless_cut_off(engine, *each) for each in judged)))
    if left_out := len(suspects[MOST_INSPECTED:]):
        summary = f"{counted(left_out, 'container')} that started or stopped lately not checked"
        found.append(Finding(system=engine.name, level="unknown", summary=summary))
    running, faulty = [each for each in listed if each.state == "running"], {each.subject for each in found}
    serving = (each for each in running if each.name not in faulty and not each.one_off)
    sound = (_sound(each, services[each.id], "running") for each in serving)
    lasting = [each for each in listed if not each.one_off]
    return beside(
        found or [Finding(system=engine.name, level="ok", summary=f"{len(running):,} running")],
        [*sound, *_stopped(lasting, services, faulty, await _finished(engine, lasting, jobs))],
    )


def _services(listed: Sequence[Listed]) -> dict[str, Service]:
    """By container id. A project serves as a namespace only to part namesakes: alerts seldom name it."""
    projects = Counter(service for service, _ in {(each.service, each.project) for each in listed})
    return {
        each.id: Service(each.service, each.project if projects[each.service] > 1 else "")
        if each.service
        else Service(each.name)
        for each in listed
    }


async def _finished(engine: Engine, listed: Sequence[Listed], jobs: Collection[str]) -> set[str]:
    """The ids of Compose's jobs that are done. Many a server also exits with 0 when it is stopped."""
    ended = [each.id for each in listed if each.service and each.exited_cleanly]
    unsure = [each for each in ended if each not in jobs][:MOST_INSPECTED]
    inspected = await asyncio.gather(*map(engine.inspect, unsure))
    return {*(each for each in ended if each in jobs), *(c.id for c in inspected if c and _ran_as_a_job(c))}


def _ran_as_a_job(live: Container) -> bool:
    """Docker does not tell whether someone stopped it. `on-failure` leaves a clean exit alone."""
    serves = live.policy in _KEPT_UP or live.is_probed or live.publishes_ports
    return not serves and live.finished - live.started < BRIEF_RUN


def _stopped(
    listed: Sequence[Listed], services: Mapping[str, Service], faulty: Collection[str], done: Collection[str]
) -> Iterator[Sound]:
    """Each idle container that is not at fault. Compose leaves one `created` if a dependency fails."""
    idle = ("exited", "created")
    told = {services[each.id] for each in listed if each.state not in idle or each.name in faulty}
    for each in listed:
        if each.state in idle and each.name not in faulty:
            # A stopped replica goes by its own name, since it does not speak for its service.
            service = Service(each.name) if services[each.id] in told else services[each.id]
            told.add(service)
            if each.id in done:
                yield _sound(each, service, "finished with exit code 0")
            else:
                advice = f"If that is not meant, say `docker restart {each.name}`."
                yield _sound(each, service, "stopped", advice)


def _sound(each: Listed, service: Service, state: str, if_stopped: str = "") -> Sound:
    subject = each.name if each.name != service.name else ""
    return Sound(service, state, _changed(each), if_stopped, subject, each.project)


def _changed(each: Listed | Container) -> str:
    is_new = _is_recent(each.created)
    return f"{each.name} was created from {each.image} {age(each.created)} ago" if is_new else ""


async def why_absent(engine: Engine, name: str) -> str:
    found = next((each for each in await engine.listed() if each.name == name), None)
    if found is None:
        return f"{name} was removed"
    return "" if found.state == "running" else f"{name} is {found.state}"


async def _unless_cut_off(engine: Engine, live: Container, finding: Finding) -> Finding:
    """A restart does nothing for a container that cannot reach what it depends on, which is then at stake."""
    if not finding.fixes and finding.problem not in _MAY_BE_CUT_OFF:
        return finding
    log = ""
    down_for = datetime.now(UTC) - live.finished if live.state == "exited" else timedelta()
    with contextlib.suppress(HandrailError, TimeoutError):
        async with asyncio.timeout(LOG_SECONDS):
            shown = (await container_logs(engine, finding.subject, since=down_for + LOG_SPAN)).shown
        log = shown.text if isinstance(shown, Text) else ""
    if not (line := unreachable_in([*finding.evidence, *since_recovery(log.splitlines())])):
        return finding
    return finding.model_copy(
        update={
            "problem": "dependency_unreachable",
            "shows_as": finding.problem,
            "summary": f"{finding.summary}; it cannot reach a dependency",
            "evidence": tuple(dict.fromkeys((shortened(line, 300), *finding.evidence))),
            "fixes": (),
        }
    )


def _needs_a_look(each: Listed) -> bool:
    if each.state == "created":
        return _is_recent(each.created)
    if each.unwell or each.health == "starting" or each.state == "paused":
        return True
    return not each.unchanged_for_hours and not each.exited_cleanly


def _is_recent(moment: datetime) -> bool:
    return datetime.now(UTC) - moment < LATELY


def _fault(live: Container, *, is_job: bool) -> tuple[Level, str] | None:
    if live.looping:
        return "critical", "out_of_memory" if live.oom_killed else "restart_loop"
    # A job keeps the health check of its service or image, which a migration or a shell cannot pass.
    health = "" if is_job else live.health
    if health == "unhealthy":
        return "critical", "unhealthy"
    if health == "starting":
        return "warning", "starting"
    if live.state == "paused":
        return "warning", "paused"
    # Swarm keeps the containers that it has replaced.
    replaced = "com.docker.swarm.task.id" in live.labels
    return _why_down(live) if live.exit_code and _is_recent(live.finished) and not replaced else None


def _why_down(live: Container) -> tuple[Level, str] | None:
    if live.ended_by_memory:
        return "critical" if _meant_to_stay_up(live) else "warning", "out_of_memory"
    if not _meant_to_stay_up(live):
        return None
    if live.error:
        return "critical", "cannot_start"
    if live.exit_code in _STOP_SIGNALS or live.policy in _KEPT_UP:
        return "warning", "stopped"
    return "critical", "exited"


def _meant_to_stay_up(live: Container) -> bool:
    return not live.one_off and (live.policy != "no" or live.is_probed or live.publishes_ports)


def _finding(engine: Engine, live: Container, service: Service, level: Level, problem: str) -> Finding:
    why = _why_restart(live, problem)
    return Finding(
        system=engine.name,
        level=level,
        subject=live.name,
        problem=problem,
        summary=f"{live.name}: {live.condition}",
        evidence=tuple(shortened(line, 300) for line in _evidence(live, problem) if line),
        changed=_changed(live),
        service=service.name,
        namespace=service.namespace,
        project=live.project,
        fixes=(Fix(call=restart_call(live.name), why=why),) if why else (),
    )


def _evidence(live: Container, problem: str) -> list[str]:
    lines = [live.error]
    if live.health and live.failing_streak and live.probes:
        output = " ".join(live.probes[0]["Output"].split()) or "no output"
        lines.append(f"{counted(live.failing_streak, 'failed probe')} in a row: {output}")
    if live.oom_killed:
        limit = (
            f"its limit is {live.memory_limit / 2**20:,.0f} MiB" if live.memory_limit else "it has no limit"
        )
        lines.append(f"A process in it was killed for lack of memory, and {limit}.")
    if live.looping and live.state == "running":
        lines.append("Docker dates only the last restart, so this is a crash loop or one new crash.")
    if problem == "stopped":
        lines.append("It seems to have been stopped on purpose.")
    return lines


def _why_restart(live: Container, problem: str) -> str:
    if problem == "unhealthy" and live.since_start > FRESH_START:
        return f"it fails its health check after {age(live.started)} up, and Docker does not restart for that"
    ran = live.finished - live.started
    crashed = problem in ("exited", "out_of_memory") and _meant_to_stay_up(live)
    if crashed and live.state == "exited" and ran > FRESH_START and not live.restarts:
        return f"it ran for {length_of(ran)} before it exited, and nothing has started it again"
    return ""
