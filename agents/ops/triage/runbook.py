"""What triage looks for in the runbooks."""

import re
from collections.abc import Collection, Sequence

from agents.ops.findings import Finding, Topic, nodes_in
from agents.ops.fleet import Fleet
from agents.ops.names import stem_of
from agents.ops.runbooks.by_fault import Sought
from agents.ops.runbooks.glossary import PADDING, PRODUCTS, holds, spaced
from agents.ops.system import System
from agents.ops.terms import Word, terms_in, words_sought
from agents.ops.triage.incident import Incident
from agents.ops.triage.wording import LISTED

_STATE = re.compile(r"\b[A-Z]+[a-z]*[A-Z][a-z]\w*")  # `DiskPressure`


def sought_in(incident: Incident, seen: Sequence[Finding], fleet: Fleet) -> list[Sought]:
    """The alerts that it is about come first, even if no system in reach shows them."""
    stake, topic = incident.stake, incident.topic or Topic()
    ours, others = {each.service for each in seen if stake.concerns(each)}, {each.service for each in seen}
    unwell = sorted(incident.unwell, key=lambda each: each.subject not in topic.alerts)
    unseen = [_as_found(name, topic) for name in topic.alerts if all(e.subject != name for e in unwell)]

    def runner_of(fault: Finding) -> str:
        """An alert's name may not say that it is on a container, or on which platform."""
        its = (each for each in seen if each.about.may_be(fault.about))
        kinds = (fleet.kind_of(each.system) for each in its if each.place and not each.is_measured)
        return " ".join({f"{kind.title} container" for kind in kinds if kind})

    def own(fault: Finding) -> set[str]:
        """Of two failing services, neither's runbook is the other's. `billing-worker` is billing."""
        failing = {each.service for each in unwell}
        return ours - {e for e in failing if not _is_in(e, fault.service) and not _is_in(fault.service, e)}

    return [
        sought_for(each, fleet.kind_of(each.system), own(each), others, runner_of(each))
        for each in (*unseen[:LISTED], *unwell[:LISTED])
    ]


def _as_found(alert: str, topic: Topic) -> Finding:
    service, namespace = topic.services[0] if topic.services else ("", "")
    finding = Finding(system="", level="warning", problem="alert_firing", subject=alert, summary=alert)
    return finding.model_copy(update={"service": service, "namespace": namespace, "sites": topic.sites})


def sought_for(
    finding: Finding, kind: System | None, ours: Collection[str], others: Collection[str], runner: str = ""
) -> Sought:
    # `orders.md` is the runbook of `orders-api`. But `search.md` may be on the search cluster.
    ours, others = {*ours, *map(stem_of, ours)}, {*others, *({*map(stem_of, others)} - {*PRODUCTS.values()})}
    # What `kafka-exporter` measures is Kafka's.
    exporters = " ".join(each for each in (finding.service, *finding.sources) if "exporter" in each)
    others = [e for e in others if not _is_in(e, exporters)]
    if finding.is_alert:
        where = " ".join([finding.service, *(nodes_in(finding.sites) or [runner])])
        return _alert(finding.subject, where, ours, others)
    title, known = (kind.title, kind.fault_names) if kind else ("", {})
    declared = [*known.get(finding.problem, ()), *known.get(finding.shows_as, ())]
    states = _STATE.findall(finding.summary.partition(": ")[2])
    products = [each for each, role in PRODUCTS.items() if not _is_in(role, finding.service)]
    others = [*others, *(each for each in products if not _is_in(each, finding.service))]
    return Sought(
        names=[*(declared or [finding.summary]), *states, *map(spaced, states)],
        context=f"{title} {finding.summary}",
        ours=ours,
        # Kafka may run as a workload, and `kafka.md` is still the runbook for a fault in Kafka.
        others=[each for each in others if not _is_in(each, " ".join([title, *declared]))],
    )


def _alert(name: str, where: str, ours: Collection[str], others: Collection[str]) -> Sought:
    words, own = spaced(name).split(), words_sought(" ".join(ours))
    # `CartHighLatency` may be written as `Cart latency`, or as `High latency`.
    spelt_out = _less(_less(words, PADDING), own), _less(_less(words, own), PADDING)
    # These run as services too, and a folder of alerts is often named after them.
    others = [each for each in others if not _is_in(each, f"{name} Prometheus Alertmanager")]
    if any(_is_in(each, name) for each in ours if each):  # so `CartHighLatency.md` is the service's own
        ours = [*ours, name]
    return Sought(names=[name, *map(" ".join, spelt_out)], context=where, ours=ours, others=others)


def _less(words: list[str], needless: Collection[Word]) -> list[str]:
    """One word alone would be found in too many places."""
    kept = [each for each in words if not {*words_sought(each)} <= {*needless}]
    return kept if kept[1:] else words


def _is_in(name: str, text: str) -> bool:
    terms = terms_in(text)
    return all(holds(terms, word) for word in words_sought(name))
