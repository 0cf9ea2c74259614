"""An alert, and the table and findings made of many. Prometheus and Alertmanager share these."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agents.ops.findings import Finding, Level, Service, nodes_in
from agents.ops.shown import MAX_ROWS, age, counted, shortened, table
from agents.ops.systems.prometheus.labels import (
    PROJECT_LABEL,
    namespace_of,
    own_labels,
    service_of,
    sites_of,
    sources_of,
)
from agents.tools import Evidence

EVIDENCE_LINES = 3

State = Literal["firing", "pending", "inhibited", "silenced"]
_STATES: tuple[State, ...] = ("firing", "pending", "inhibited", "silenced")
_LEVELS: tuple[Level, ...] = ("critical", "warning", "ok")
CRITICAL = {"critical", "crit", "page", "error", "fatal", "emergency", "disaster", "p0", "p1", "sev1"}
_HARMLESS = {"info", "informational", "none", "debug", "notice", "ok"}
# These fire for ever, to prove that alerting works or to inhibit others.
_ALWAYS_FIRING = re.compile(r"(?i)(?:\w*dead_?man'?s?_?s[wn]itch|watchdog|info_?inhibitor|heartbeat)")


@dataclass(frozen=True, kw_only=True)
class Alert:
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    state: State
    since: datetime
    silenced_by: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.labels.get("alertname", "(unnamed)")

    @property
    def severity(self) -> str:
        return self.labels.get("severity", "")

    @property
    def level(self) -> Level:
        if self.severity.lower() in _HARMLESS or _ALWAYS_FIRING.fullmatch(self.name):
            return "ok"
        return "critical" if self.severity.lower() in CRITICAL else "warning"

    @property
    def about(self) -> str:
        own = own_labels(dict(sorted(self.labels.items())))
        return ", ".join(f"{k}={v}" for k, v in own.items() if k not in ("alertname", "severity"))

    @property
    def service(self) -> Service:
        return Service(service_of([self.labels]), namespace_of([self.labels]))

    @property
    def names(self) -> list[str]:
        """Its labels' values, and its service with its namespace or Compose project: `shop/web`."""
        name, namespace = self.service
        return [*self.labels.values(), str(Service(name, namespace or self.labels.get(PROJECT_LABEL, "")))]

    @property
    def summary(self) -> str:
        said = (self.annotations.get(key) for key in ("summary", "description", "message"))
        return " ".join(next(filter(None, said), "").split())

    def worst_first(self) -> tuple[int, int, str, datetime]:
        return _STATES.index(self.state), _LEVELS.index(self.level), self.name, self.since


def listing(alerts: Sequence[Alert], containing: str, caveat: str = "") -> Evidence:
    wanted = containing.strip().casefold()
    found = [a for a in alerts if any(wanted in name.casefold() for name in a.names)]
    found.sort(key=Alert.worst_first)
    # Each name gets a row before any gets its second, so a storm of one alert hides no other.
    seen: Counter[tuple[str, str]] = Counter()
    ranked = []
    for position, alert in enumerate(found):
        ranked.append((seen[alert.state, alert.name], position))
        seen[alert.state, alert.name] += 1
    kept = [found[position] for position in sorted(position for _, position in sorted(ranked)[:MAX_ROWS])]
    rows = [(a.name, a.state, a.severity, age(a.since), a.about, a.summary) for a in kept]
    title = f'Alerts matching "{containing.strip()}"' if wanted else "Alerts"
    states = Counter(alert.state for alert in found)
    title += f" · {caveat}" if caveat and states["firing"] else ""
    shown = table(title, ("alert", "state", "severity", "for", "labels", "summary"), rows)
    return Evidence(
        summary=", ".join(f"{states[s]:,} {s}" for s in _STATES if states[s] or s == "firing"),
        shown=shown.model_copy(update={"total_rows": len(found)}),
    )


def findings(system: str, alerts: Sequence[Alert]) -> list[Finding]:
    """One for each name and service that fires and matters."""
    return [_finding(system, group, where) for group, where in _grouped(alerts) if group[0].state == "firing"]


def muted(system: str, alerts: Sequence[Alert]) -> list[Finding]:
    """One for each name and service whose condition holds, though nobody is being told."""
    return [
        _finding(system, group, where).model_copy(
            update={"level": "ok", "muted": True, "evidence": ()}
            | (
                {
                    "problem": "alert_pending",
                    "summary": f"{alert.name}{where} is pending, so its condition holds",
                }
                if alert.state == "pending"
                else {"summary": f"{alert.name}{where} fires, but is {alert.state}"}
            )
        )
        for group, where in _grouped(alerts, by_service=True)
        if (alert := group[0]).state != "firing"
    ]


def _grouped(alerts: Sequence[Alert], *, by_service: bool = False) -> list[tuple[list[Alert], str]]:
    """Each group, the loudest first, with the words that tell it from its namesakes."""
    groups: defaultdict[str, defaultdict[Service, list[Alert]]] = defaultdict(lambda: defaultdict(list))
    for alert in sorted(alerts, key=Alert.worst_first):
        if alert.level != "ok":
            groups[alert.name][alert.service].append(alert)
    ranked = []
    for namesakes in groups.values():
        for rank, (service, group) in enumerate(namesakes.items()):
            where = f" in {service.namespace}" if service.namespace else ""
            if service.name and (by_service or where or len(namesakes) > 1):
                where = f" on {service}"
            if len(nodes := nodes_in(sites_of([each.labels for each in group]))) == 1:
                where = f" on {nodes[0]}"
            ranked.append((rank, group, where))
    # Each name has its first before any has its second, so a storm of one alert hides no other.
    return [(group, where) for _, group, where in sorted(ranked, key=lambda each: each[0])]


def _finding(system: str, alerts: Sequence[Alert], where: str) -> Finding:
    """It tells of the loudest, but has the sites of all: a silence in one place must not pass for an end."""
    worst = alerts[0]
    group = [each for each in alerts if each.state == worst.state]
    summary = f"{worst.name}{where} firing for {age(min(alert.since for alert in group))}"
    if len(group) > 1:
        # The journal keeps only this line, and is searched by host. `where` names a lone one.
        nodes = nodes_in(sites_of([each.labels for each in group]))
        hosts = f", on {shortened(', '.join(nodes), 100)}" if len(nodes) > 1 else ""
        summary += f" ({counted(len(group), 'alert')}{hosts})"
    lines = (" · ".join(filter(None, [alert.summary, alert.about])) for alert in group[:EVIDENCE_LINES])
    return Finding(
        system=system,
        level=worst.level,
        subject=worst.name,
        problem="alert_firing",
        summary=summary,
        evidence=tuple(shortened(line, 300) for line in lines if line),
        service=worst.service.name,
        namespace=worst.service.namespace,
        sites=sites_of([alert.labels for alert in alerts]),
        sources=tuple(sorted({name for alert in group for name in sources_of(alert.labels)})),
    )


def all_quiet(alerts: Sequence[Alert]) -> str:
    """For alerts that gave no finding: `no alerts firing (1 silenced)`."""
    kinds = Counter("informational" if a.state == "firing" else a.state for a in alerts)
    others = ", ".join(f"{number:,} {kind}" for kind, number in sorted(kinds.items()))
    return "no alerts firing" + (f" ({others})" if others else "")
