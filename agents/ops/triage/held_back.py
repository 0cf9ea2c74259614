"""The faults for which a run has a fix and puts up no card: why not, and the buttons that would."""

from agents.ops.findings import Finding
from agents.ops.triage.incident import Incident
from agents.ops.triage.wording import LISTED, lines, listed, whereabouts
from agents.updates import Choice


def other_faults(incident: Incident) -> tuple[Choice, ...]:
    """A person may know of a link that no check shows, so each fault with a fix is one click away."""
    return tuple(
        Choice(
            label=f"Triage {each.subject}{incident.where(each)}",
            orchestrator="triage",
            text=f"{each.subject} on {each.system}",
        )
        for each in _fixable(incident)
    )


def held_back(incident: Incident) -> str:
    said = [
        f"I have a fix for {each.subject}{incident.where(each)}, but have not proposed it: "
        f"{_why_apart(incident, each)}."
        for each in _fixable(incident)
    ]
    if said:
        return lines(*said, "If that is the cause, or you want it mended anyway, click below.")
    return "If another fault may be the cause, say `triage: NAME`." if incident.elsewhere else ""


def _fixable(incident: Incident) -> list[Finding]:
    return [each for each in incident.elsewhere if each.fixes][:LISTED]


def _why_apart(incident: Incident, fault: Finding) -> str:
    # What a log cannot reach may be a port, an IP address or a host that no system runs.
    known = [*(incident.topic.services if incident.topic else ()), *(each.about for each in incident.first)]
    services = sorted(each for each in incident.stake.services if any(map(each.may_be, known)))
    if fault.system in incident.aside:
        return f"{fault.system} was not asked about"
    if (meant := incident.stake.meant).excludes(fault):
        return f"I took this to be about the {fault.service} {whereabouts(meant.sites_for(fault))}"
    if not incident.is_named:
        places = incident.topic and (incident.topic.namespaces or incident.topic.systems)
        if places and not incident.stake.faults:
            return f"I took this to be about {listed(places, LISTED)}"
        where = f" in {listed(places, LISTED)}" if places else ""
        return f"no service was named, and I kept to the gravest findings{where}"
    if not services:
        return "the alert's labels name no service"
    if namesake := next((each for each in services if each.name == fault.service), None):
        return f"{namesake} is in another namespace"
    return (
        f"I took this to be about {listed([*map(str, services)], LISTED)}, and no name or log links the two"
    )
