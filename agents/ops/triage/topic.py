"""Reads what a complaint is about, from the names in it that the checks have seen."""

import re
from collections.abc import Collection, Sequence
from itertools import product

from agents.ops.findings import Finding, Service, Site, Topic, nodes_in
from agents.ops.journal.entry import Entry
from agents.ops.names import stem_of, workload_of
from agents.ops.routing import TRIAGE

# A service may have one of these names, but a complaint that holds the word seldom means it.
_EVERYDAY = frozenset(
    {"all", "again", "down", "everything", "it", "ok", "the", "triage", "up", "다시", "트리아지"}
)
# Words that ask for a check, of nothing in particular.
_ASKING = re.compile(
    "|".join(rf"(?:{each})\w*" for each in TRIAGE.keywords)
    + r"|(?<![\w-])(?:please|pls|can|could|you|(?:re)?check|look|at|is|are|it's|this|that|now|still|yet"
    r"|once|more|on|in|fixed|resolved|better|back|healthy|fine|okay|good|broken|failing|firing|did|work|help)"
    r"(?![\w-])"
)
_PLACE = re.compile(
    r"(?:\bin|\s-n|\bnamespace)[ =]+([a-z0-9-]+)|([a-z0-9-]+) ?(?:에서|에 ?있는|의|네임스페이스)"
)
_KIND = re.compile(r"(?<![\w./-])(?:deploy(?:ment)?|statefulset|sts|daemonset|pod|svc)s?(?:\.apps)?/")


def words_of(complaint: str) -> set[str]:
    """`shop/cart` is one word, and the path `/api/cart` is two."""
    text = re.sub(r"(?<![\w.-])/\S+", lambda path: path[0].replace("/", " "), complaint.casefold())
    return set(re.findall(r"[a-z0-9](?:[a-z0-9_./-]*[a-z0-9])?", _KIND.sub("", text))) - _EVERYDAY


def names_nothing(complaint: str, seen: Sequence[Finding], topic: Topic) -> bool:
    """It has words, in any script, and none is a service or an alert. `is everything ok` has none."""
    rest = _ASKING.sub(" ", complaint.casefold().replace("’", "'"))
    words = {*re.findall(r"[\w-]+", rest)} - _EVERYDAY - {*topic.systems, *topic.namespaces}
    is_named = _named(complaint, seen).services or any(_says(complaint, name) for name in topic.alerts)
    return bool(words) and not is_named


def topic_of(
    complaint: str, seen: Sequence[Finding], thread: Sequence[Entry] = (), chosen: Topic | None = None
) -> Topic:
    """Under an alert, its name means that alert. Words that name nothing mean what the thread is about."""
    earlier = [(entry.kind, entry.topic) for entry in sorted(thread, key=lambda e: e.at) if entry.topic]
    alerted = next((topic for kind, topic in reversed(earlier) if kind == "alert"), None)
    if not chosen:
        if alerted and (said := tuple(name for name in alerted.alerts if _says(complaint, name))):
            return _part_of(alerted.model_copy(update={"alerts": said}), complaint, seen)
        named = _named(complaint, seen)
        if not earlier or named != Topic():
            return named
        chosen = earlier[-1][1]
    # An alert's end is dated before word of it comes, so a triage in between still has it firing.
    return chosen.model_copy(update={"fires": alerted.fires}) if alerted and chosen.fires else chosen


def _part_of(group: Topic, complaint: str, seen: Sequence[Finding]) -> Topic:
    """`ErrorRate on cart` leaves out the rest of the group. A summary, which may name anything, does not."""
    first = re.search(rf"(?ai)(?<![\w-]){re.escape(group.alerts[0])}(?![\w-])(?: on ([^:]+))?", complaint)
    said = first and first[1]
    if not said or group.alerts[1:] or any(each.name == said for each in group.services):
        return group
    named, place = _named(said, seen), "".join(group.namespaces[:1])
    services = tuple(Service(each.name, each.namespace or place) for each in named.services)
    about = {"services": services, "namespaces": ()} if services else {}
    return group.model_copy(update={"sites": named.sites or group.sites, **about})


def _named(complaint: str, seen: Sequence[Finding]) -> Topic:
    words = {name for word in words_of(complaint) for name in _meant_by(word, seen)}
    words |= {f.service for f in seen if not f.service.isascii() and _says(complaint, f.service)}
    alerts = [each for each in seen if each.is_alert and _says(complaint, each.subject)]
    services = _services(words, seen)
    # Compose names a project after its folder, which is often `docker`.
    projects = {each.project for each in seen} - {each.system.casefold() for each in seen}
    namespaces = ({each.namespace for each in seen} | projects) & words
    said_to_be_in = namespaces & {*map("".join, _PLACE.findall(complaint.casefold()))}
    if places := said_to_be_in - {each.service for each in seen}:
        services = {Service(each.name, each.namespace or place) for each in services for place in places}
    for name in {each.subject for each in alerts} if services else ():
        # "DiskFull, and cart is down" is about two things. "DiskFull on cart" is about one.
        its = [about for each in alerts if each.subject == name for about in each.told_of]
        if not any(service.may_be(each) for service in services for each in its):
            services |= {each for each in its if each.name}
    systems = sorted({each.system for each in seen if each.system.casefold() in words})
    sites = product(systems or [""], _projects(services, namespaces, words, seen) or [""])
    return Topic(
        alerts=tuple(sorted({each.subject for each in alerts})),
        services=tuple(sorted(services)),
        namespaces=() if services else tuple(sorted(namespaces)),
        sites=tuple(Site(*each) for each in sites if any(each)),
        systems=tuple(systems),
    )


def _projects(
    services: set[Service], namespaces: set[str], words: Collection[str], seen: Sequence[Finding]
) -> list[str]:
    """None, unless all that is named is placed in a Compose project: `shop/web`, `shop-web-1` or `shop`."""
    containers = [f for f in seen if f.project and f.subject != f.service and f.subject.casefold() in words]
    places = {each.namespace for each in services - {f.about for f in containers}} if services else namespaces
    places = places | {each.project for each in containers}
    return sorted(places) if places <= {each.project for each in seen if each.project} else []


def _meant_by(word: str, seen: Sequence[Finding]) -> list[str]:
    """A pod's name means its workload, `cart-service` means cart, and `cart/search` may mean both."""
    if not re.search("[-_/]", word) or any(word in (f.subject.casefold(), f.system.casefold()) for f in seen):
        return [word]
    names, places = {each.service.casefold() for each in seen if each.service}, {f.place for f in seen}
    name, place = Service.at(word)
    if name not in places:
        name = next((each for each in (name, workload_of(name), stem_of(name)) if each in names), name)
    return [place, name] if place in names - places else [str(Service(name, place))]


def _services(words: Collection[str], seen: Sequence[Finding]) -> set[Service]:
    # A host that is a system stands for all that runs there.
    nodes = {node for each in seen for node in nodes_in(each.sites)} - {each.system for each in seen}
    known = {each.about for each in seen if each.service} | {*map(Service, nodes)}
    names = {each.name.casefold() for each in known}
    found = {service for word in words if "/" in word and (service := Service.at(word)).name in names}
    found |= {
        each.about for each in seen if each.service and not each.is_alert and each.subject.casefold() in words
    }
    for name in names & {*words} - {each.name for each in found}:
        found |= {each for each in known if each.name == name and each.namespace in words} or {Service(name)}
    # In "api in payments", payments says where api is, even if some service has that name too.
    places = {each.namespace for each in found if each.namespace != each.name}
    return {each for each in found if each.name not in places or str(each) in {*words} - {each.name}}


def _says(complaint: str, name: str) -> bool:
    """Korean joins its particles to a name, so only what is ASCII makes it part of a longer one."""
    return re.search(rf"(?a)(?<![\w-]){re.escape(name)}(?![\w-])", complaint, re.IGNORECASE) is not None
