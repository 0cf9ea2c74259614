"""Tells an incident's services from those of the same name on another host or in another project."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from agents.ops.findings import Finding, Service, Site, Topic


@dataclass(frozen=True)
class Meant:
    sites: Mapping[str, Collection[Site]]
    """For each service whose sites are known, by its name in lower case."""

    @classmethod
    def of(cls, topic: Topic, core: Sequence[Finding], seen: Sequence[Finding]) -> "Meant":
        """A service that a person names alone may be any of that name, wherever an alert on it fires."""
        told: list[tuple[str, Sequence[Site]]] = [(each.name, topic.sites) for each in topic.services]
        told = told or [(f.service, _among(f.sites, topic.sites) or f.sites or topic.sites) for f in core]
        # `prod` may also be meant as an environment, whose services run on several systems.
        runs = {(f.system, name.casefold()) for f in seen for name in (f.service, f.subject)}
        told = [
            (name, [s if (s.host, name.casefold()) in runs else s._replace(host="") for s in sites])
            for name, sites in told
        ]
        # An alert may name a container in place of its service.
        names, meant = {name for name, _ in told}, cls._from(told)
        containers = (f for f in seen if f.runner.name in names - {"", f.service} and not meant.excludes(f))
        return cls._from([*told, *((each.service, each.sites) for each in containers)])

    @classmethod
    def _from(cls, told: Iterable[tuple[str, Sequence[Site]]]) -> "Meant":
        found: defaultdict[str, set[Site]] = defaultdict(set)
        for name, sites in told:
            found[name.casefold()].update(sites or [Site()])
        return cls({name: sites for name, sites in found.items() if name and all(map(any, sites))})

    def sites_for(self, finding: Finding) -> Collection[Site]:
        return self.sites.get(finding.service.casefold()) or self.sites.get(finding.subject.casefold(), ())

    def excludes(self, finding: Finding) -> bool:
        meant = self.sites_for(finding)
        return bool(meant and finding.sites) and not _among(finding.sites, meant)

    def anywhere(self, services: Collection[Service]) -> "Meant":
        names = {each.name.casefold() for each in services}
        return Meant({name: sites for name, sites in self.sites.items() if name not in names})


def _among(sites: Sequence[Site], meant: Collection[Site]) -> list[Site]:
    return [each for each in sites if any(map(each.may_be, meant))]
