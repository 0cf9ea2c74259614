"""Tells an incident's services from those of the same name on another host or in another project."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from agents.ops.findings import Finding, Service, Site, Topic

_ANYWHERE = Site()


@dataclass(frozen=True)
class Meant:
    sites: Mapping[str, Collection[Site]]
    """For each service whose sites are known, by its name in lower case."""
    services: Mapping[str, str]
    """By container, which an alert may name in place of its service."""
    seen: Sequence[Finding]
    """Of every system, even one that was set aside."""

    @classmethod
    def of(cls, topic: Topic, core: Sequence[Finding], seen: Sequence[Finding]) -> "Meant":
        """A service that a person names alone may be any of that name, wherever an alert on it fires."""
        told: list[tuple[str, Sequence[Site]]] = [(each.name, topic.sites) for each in topic.services]
        told = told or [(f.service, _among(f.sites, topic.sites) or f.sites or topic.sites) for f in core]
        names = {each.service for each in seen if not each.is_alert}
        services = {f.subject: f.service for f in seen if f.runner.name and f.subject not in names}
        found: defaultdict[str, set[Site]] = defaultdict(set)
        for name, said in told:
            sites = _that_run(name, said, seen) or [_ANYWHERE]
            if name in services:
                sites = _among([site for f in seen if f.subject == name for site in f.sites], sites) or sites
            found[services.get(name, name).casefold()].update(sites)
        known = {name: sites for name, sites in found.items() if name and _ANYWHERE not in sites}
        return cls(known, services, seen)

    def sites_for(self, finding: Finding) -> Collection[Site]:
        return self.sites.get(self.services.get(finding.service, finding.service).casefold(), ())

    def excludes(self, finding: Finding) -> bool:
        if not (finding.sites and (meant := self.sites_for(finding))):
            return False
        sites = _that_run(finding.service, finding.sites, self.seen) if finding.is_measured else finding.sites
        return not _among(sites, meant)

    def anywhere(self, services: Collection[Service]) -> "Meant":
        names = {each.name.casefold() for each in services}
        return replace(self, sites={name: sites for name, sites in self.sites.items() if name not in names})


def _that_run(name: str, sites: Sequence[Site], seen: Sequence[Finding]) -> list[Site]:
    """`prod` may be meant as an environment, so a system that is known not to run it says nothing."""
    if not any(each.host for each in sites):
        return [*sites]
    hosts = {f.system for f in seen if name.casefold() in (f.service.casefold(), f.subject.casefold())}
    hosts |= {each.system for each in seen if each.level == "unknown" and not each.subject}
    return [each if each.host in hosts else each._replace(host="") for each in sites]


def _among(sites: Sequence[Site], meant: Collection[Site]) -> list[Site]:
    return [each for each in sites if any(map(each.may_be, meant))]
