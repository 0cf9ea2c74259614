"""What triage looks for in the runbooks."""

import re
from collections.abc import Collection, Sequence

from agents.ops.findings import Finding, nodes_in
from agents.ops.fleet import Fleet
from agents.ops.runbooks.by_fault import Sought
from agents.ops.runbooks.glossary import PADDING, PRODUCTS, found_by, spaced
from agents.ops.system import System
from agents.ops.terms import words_sought
from agents.ops.triage.incident import Incident
from agents.ops.triage.wording import LISTED

_STATE = re.compile(r"\b[A-Z]+[a-z]*[A-Z][a-z]\w*")  # `DiskPressure`


def sought_in(incident: Incident, seen: Sequence[Finding], fleet: Fleet) -> list[Sought]:
    """The alerts that it is about come first, even if no system in reach shows them."""
    stake, asked = incident.stake, incident.topic.alerts if incident.topic else ()
    ours, others = {each.service for each in seen if stake.concerns(each)}, {each.service for each in seen}
    unwell = sorted(incident.unwell, key=lambda each: each.subject not in asked)
    unseen = [name for name in asked if all(each.subject != name for each in unwell)]
    return [
        *(_alert(name, "", ours, others) for name in unseen[:LISTED]),
        *(sought_for(each, fleet.kind_of(each.system), ours, others) for each in unwell[:LISTED]),
    ]


def sought_for(
    finding: Finding, kind: System | None, ours: Collection[str], others: Collection[str]
) -> Sought:
    if finding.is_alert:
        return _alert(finding.subject, " ".join([finding.service, *nodes_in(finding.sites)]), ours, others)
    declared = kind.fault_names.get(finding.problem) if kind else None
    states = _STATE.findall(finding.summary.partition(": ")[2])
    names = [*(declared.split(", ") if declared else [finding.summary]), *states, *map(spaced, states)]
    title = kind.title if kind else ""
    others = _not_named_in(title, [*others, *_not_named_in(finding.service, PRODUCTS)])
    return Sought(names=names, context=f"{title} {finding.summary}", ours=ours, others=others)


def _alert(name: str, where: str, ours: Collection[str], others: Collection[str]) -> Sought:
    names = [name, _spelt_out(name, ours)]
    return Sought(names=names, context=where, ours=ours, others=_not_named_in(name, others))


def _spelt_out(alert: str, ours: Collection[str]) -> str:
    """`Disk Full` for `HostDiskAlmostFull`. One word alone would be found in too many places."""
    words = spaced(alert).split()
    for needless in (PADDING, words_sought(" ".join(ours))):
        kept = [each for each in words if not {*words_sought(each)} <= {*needless}]
        words = kept if kept[1:] else words
    return " ".join(words)


def _not_named_in(text: str, services: Collection[str]) -> list[str]:
    """Kafka may run as a workload, and `kafka.md` is still the runbook for a fault in Kafka."""
    terms = found_by(text)
    return [each for each in services if not all(word <= terms for word in words_sought(each))]
