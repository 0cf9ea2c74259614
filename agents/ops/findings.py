"""What a health check found. No model takes part in making these."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from agents.data import Data
from agents.ops.names import stem_of
from agents.plans import Call

Level = Literal["critical", "warning", "unknown", "ok"]
_WORST_FIRST: tuple[Level, ...] = ("critical", "warning", "unknown", "ok")


class Fix(Data, frozen=True):
    """A change that the evidence itself calls for."""

    call: Call
    why: str
    """`it began with revision 7, and revision 6 ran for 3 d`"""


class Service(NamedTuple):
    name: str
    namespace: str = ""
    """Empty where the system has none, or does not say."""

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @classmethod
    def at(cls, target: str) -> "Service":
        namespace, _, name = target.rpartition("/")
        return cls(name, namespace)

    def may_be(self, other: "Service") -> bool:
        """Namesakes are one service, unless they are known to be in different namespaces."""
        apart = self.namespace and other.namespace and self.namespace != other.namespace
        return bool(self.name) and self.name.casefold() == other.name.casefold() and not apart

    def resembles(self, other: "Service") -> bool:
        """As `cart-svc` does `cart`."""
        places = self.namespace, other.namespace
        mine, theirs = (Service(stem_of(each.name, *places), each.namespace) for each in (self, other))
        return mine.may_be(theirs)


class Site(NamedTuple):
    """Where a service runs, which tells it from its namesakes. What is not known is empty."""

    host: str = ""
    """The system that runs it. Until triage has placed an alert, that alert's word for it."""
    project: str = ""
    """Its Compose project, or its namespace."""
    node: str = ""
    """What an alert is about, if its service is only the job that scraped it."""

    def __str__(self) -> str:
        host = self.node or self.host
        return " ".join(filter(None, [self.project and f"in {self.project}", host and f"on {host}"]))

    def may_be(self, other: "Site") -> bool:
        return all(mine == theirs for mine, theirs in zip(self, other, strict=True) if mine and theirs)


def nodes_in(sites: Iterable[Site]) -> list[str]:
    return sorted({each.node for each in sites if each.node})


class Sound(NamedTuple):
    """A service in which a check found no fault. A cluster has thousands, so it is stored as a list."""

    service: Service
    state: str
    """`2 of 2 ready`"""
    changed: str = ""
    if_stopped: str = ""
    """What to do next, for one that is set to run nothing. That may be meant, so it is no fault."""
    subject: str = ""
    """What runs it, if that has a name of its own: `shop-web-1`."""
    project: str = ""


class Topic(Data, frozen=True):
    """What a person or an alert asked about. With nothing in it, that is whatever is gravest."""

    alerts: tuple[str, ...] = ()
    services: tuple[Service, ...] = ()
    namespaces: tuple[str, ...] = ()
    sites: tuple[Site, ...] = ()
    """Where its services run, if that was said."""
    systems: tuple[str, ...] = ()
    fires: bool = False
    """Alertmanager has sent these alerts, and has not said that they cleared."""

    @classmethod
    def of_alerts(cls, names: Sequence[str], about: Service, sites: Sequence[Site]) -> "Topic":
        return cls(
            alerts=tuple(names),
            services=(about, *map(Service, nodes_in(sites))) if about.name else (),
            namespaces=(about.namespace,) if about.namespace else (),
            sites=tuple(sites),
            fires=True,
        )


class Finding(Data, frozen=True):
    """One thing that is wrong. A system with nothing wrong has a finding that is `ok`."""

    system: str
    """The system's name in the settings."""
    level: Level
    subject: str = ""
    """What it is about, spelt the same way at every check, and as a plan's target is: `shop/checkout`."""
    problem: str = ""
    """The kind of fault, the same whenever it comes back: `crash_loop`."""
    shows_as: str = ""
    """For runbooks, where one `problem` has several forms: a lost dependency may show as a `crash_loop`."""
    summary: str
    """One line that names the subject: `checkout: 0 of 3 ready, CrashLoopBackOff`."""
    evidence: tuple[str, ...] = ()
    """A few lines in the system's own words."""
    changed: str = ""
    """What changed lately, if anything did: `checkout went to revision 7 (checkout:2.4.1) 12 min ago`."""
    service: str = ""
    """The bare name of the service concerned, which ties one system's finding to another's."""
    namespace: str = ""
    """That service's, if it has one."""
    project: str = ""
    """Its Compose project. A complaint about that covers it, even if it needs no namespace."""
    sites: tuple[Site, ...] = ()
    """An alert is one finding for its service, wherever it fires."""
    sources: tuple[str, ...] = ()
    """What it is measured through, as `job node`. It also goes away when one of these does."""
    fixes: tuple[Fix, ...] = ()
    """Best first. Empty when no change that Handrail can make would help."""
    withheld: str = ""
    """A change that could help but is left to a person: why, and how to ask for it."""
    underway: bool = False
    """A rollout is in progress that may yet end it."""
    muted: bool = False
    """An `ok` finding for an alert that is silenced or pending. It starts no incident, and ends none."""
    sound: tuple[Sound, ...] = ()
    """On one of a system's findings: the rest of what it runs, so that a complaint about that is known."""
    scraped: tuple[tuple[str, bool], ...] = ()
    """On one of a system's findings: each of the `sources` that it has, and whether that gives data."""

    @property
    def about(self) -> Service:
        return Service(self.service, self.namespace)

    @property
    def runner(self) -> Service:
        """Its container, which an alert or a log may name in place of its service."""
        return Service(self.subject if self.service and not self.is_alert else "", self.namespace)

    @property
    def told_of(self) -> list[Service]:
        return [self.about, *map(Service, nodes_in(self.sites))]

    @property
    def place(self) -> str:
        return self.namespace or self.project

    @property
    def is_alert(self) -> bool:
        return self.problem in ("alert_firing", "alert_pending")

    @property
    def is_measured(self) -> bool:
        """By Prometheus, so its labels are all that says where it is."""
        return self.is_alert or bool(self.sources)

    @property
    def failing(self) -> bool:
        return self.level in ("critical", "warning")


def on_lost_node(node: str) -> str:
    """In the summary of each workload that went down with it, by which triage finds them."""
    return f"node {node} is not ready"


def beside(
    findings: Sequence[Finding], sound: Iterable[Sound] = (), scraped: Iterable[tuple[str, bool]] = ()
) -> list[Finding]:
    """The worst one carries these, since that one is never left out."""
    worst, carried = worst_first(findings)[0], {"sound": tuple(sound), "scraped": tuple(scraped)}
    return [each.model_copy(update=carried) if each is worst else each for each in findings]


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.level))
