"""What is firing, and which jobs have targets down."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence

from agents.ops.findings import Finding, beside
from agents.ops.shown import counted, shortened
from agents.ops.systems.prometheus.alert import EVIDENCE_LINES, all_quiet, findings, muted
from agents.ops.systems.prometheus.api import Prometheus, Target
from agents.ops.systems.prometheus.labels import namespace_of, service_of, sites_of, sources_of


async def check(prometheus: Prometheus) -> list[Finding]:
    warnings: list[str] = []
    alerts, targets = await asyncio.gather(prometheus.alerts(warnings), prometheus.targets(warnings))
    jobs: defaultdict[str, list[Target]] = defaultdict(list)
    for target in targets:
        jobs[target.job].append(target)
    found = findings(prometheus.name, alerts)
    found += filter(None, (_targets_down(prometheus.name, job, jobs[job]) for job in sorted(jobs)))
    if warnings:
        summary = f"Not fully checked: {shortened(warnings[0], 300)}"
        found.append(Finding(system=prometheus.name, level="unknown", summary=summary))
    up = counted(sum(target.health == "up" for target in targets), "target")
    quiet = Finding(system=prometheus.name, level="ok", summary=f"{all_quiet(alerts)}, {up} up")
    return beside((found or [quiet]) + muted(prometheus.name, alerts), scraped=_scraped(jobs).items())


def _scraped(jobs: Mapping[str, Sequence[Target]]) -> dict[str, bool]:
    scraped: defaultdict[str, bool] = defaultdict(bool)
    for job, targets in jobs.items():
        for target in targets:
            # An alert's rule may have dropped the namespace.
            for name in sources_of(target.labels) | sources_of({**target.labels, "namespace": ""}):
                scraped[name] |= target.health == "up"
        if all(target.health == "up" for target in targets):
            scraped[f"part of job {job}"] = True
    return scraped


def _targets_down(system: str, job: str, targets: Sequence[Target]) -> Finding | None:
    if not (down := [target for target in targets if target.health == "down"]):
        return None
    lines = (f"{target.instance}: {target.error or 'down'}" for target in down[:EVIDENCE_LINES])
    return Finding(
        system=system,
        level="critical" if len(down) == len(targets) else "warning",
        subject=f"job {job}",
        problem="targets_down",
        summary=f"job {job}: {len(down):,} of {counted(len(targets), 'target')} down",
        evidence=tuple(shortened(line, 300) for line in lines),
        service=service_of([target.labels for target in down]),
        namespace=namespace_of([target.labels for target in down]),
        sites=tuple(each._replace(node="") for each in sites_of([target.labels for target in down])),
        sources=tuple(sorted({name for target in down for name in sources_of(target.labels)})),
    )
