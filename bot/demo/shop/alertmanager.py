"""An Alertmanager that speaks the real HTTP API, and calls a webhook when a story tells it to."""

import asyncio
import contextlib
import hashlib
import json
import re
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import aiohttp
from aiohttp import web

from bot.demo.shop.prometheus import MATCHER, Alert, Json, Labels, Matcher, stamp
from bot.server import listening

RECEIVER = "handrail"
_RESOLVE_TIMEOUT = timedelta(minutes=5)

Handler = Callable[[web.Request], Awaitable[web.Response]]


@dataclass(kw_only=True)
class Silence:
    matchers: list[Json]
    """As on the wire: `name`, `value`, `isRegex` and `isEqual`."""
    starts: datetime
    ends: datetime
    author: str
    comment: str
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def state(self) -> str:
        now = datetime.now(UTC)
        return "expired" if self.ends <= now else "pending" if now < self.starts else "active"

    def matches(self, labels: Labels) -> bool:
        matchers = [_matcher(raw) for raw in self.matchers]
        return all(matcher.matches(labels) for matcher in matchers)

    def expire(self) -> None:
        self.ends = min(self.ends, datetime.now(UTC))
        self.starts = min(self.starts, self.ends)

    def as_json(self) -> Json:
        return {
            "id": self.id,
            "status": {"state": self.state},
            "matchers": [{"isEqual": True} | matcher for matcher in self.matchers],
            "startsAt": stamp(self.starts),
            "endsAt": stamp(self.ends),
            "updatedAt": stamp(self.starts),
            "createdBy": self.author,
            "comment": self.comment,
        }


class SimulatedAlertmanager:
    url: str
    """Set by `serving`."""

    def __init__(self, alerts: list[Alert] | None = None) -> None:
        """Given a simulated Prometheus's `alerts`, it shares that list."""
        self.alerts = [] if alerts is None else alerts
        self.silences: list[Silence] = []
        self.inhibits: dict[str, str] = {}
        """An alert's name, and the name of the one that mutes it by firing."""
        self.group_by: Sequence[str] = ("alertname",)
        self.writes: list[str] = []
        """The method of each request to make, edit or end a silence."""
        self.delay = 0.0
        self._announced: set[Alert] = set()

    @property
    def settings(self) -> dict[str, str]:
        return {"url": self.url}

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator["SimulatedAlertmanager"]:
        routes = [
            web.get("/api/v2/alerts", self._answering(self._list_alerts)),
            web.post("/api/v2/alerts", self._answering(self._post_alerts)),
            web.get("/api/v2/silences", self._answering(self._list_silences)),
            web.post("/api/v2/silences", self._answering(self._post_silence)),
            web.delete("/api/v2/silence/{id}", self._answering(self._delete_silence)),
        ]
        async with listening(routes, "127.0.0.1", 0) as port:
            self.url = f"http://127.0.0.1:{port}"
            yield self

    async def notify(self, url: str, token: str) -> None:
        """Post each group. Muted alerts are left out, and only one that was announced is resolved, once."""
        groups: defaultdict[tuple[tuple[str, str], ...], list[Alert]] = defaultdict(list)
        for alert in self.alerts:
            is_news = alert in self._announced if alert.ended else not alert.pending
            if is_news and self._status(alert)["state"] == "active":
                groups[tuple(sorted(i for i in alert.labels.items() if i[0] in self.group_by))].append(alert)
        headers, limit = {"Authorization": f"Bearer {token}"}, aiohttp.ClientTimeout(total=30)
        async with aiohttp.ClientSession(headers=headers, timeout=limit, raise_for_status=True) as session:
            for labels, group in groups.items():
                async with session.post(url, json=self._notification(dict(labels), group)):
                    self._announced.difference_update(group)
                    self._announced.update(alert for alert in group if not alert.ended)

    def _notification(self, labels: Labels, group: Sequence[Alert]) -> Json:
        alerts = [
            _described(alert)
            | {"status": "resolved" if alert.ended else "firing"}
            | {"endsAt": stamp(alert.ended) if alert.ended else "0001-01-01T00:00:00Z"}
            for alert in group
        ]
        return {
            "version": "4",
            "groupKey": "{}:{" + ", ".join(f"{k}={json.dumps(v)}" for k, v in labels.items()) + "}",
            "truncatedAlerts": 0,
            "status": "resolved" if all(alert.ended for alert in group) else "firing",
            "receiver": RECEIVER,
            "groupLabels": labels,
            "commonLabels": _common([alert.labels for alert in group]),
            "commonAnnotations": _common([alert.annotations for alert in group]),
            "externalURL": self.url,
            "alerts": alerts,
        }

    def _answering(self, handler: Handler) -> Handler:
        async def answer(request: web.Request) -> web.Response:
            await asyncio.sleep(self.delay)
            try:
                return await handler(request)
            except KeyError as error:
                return web.json_response(
                    {"code": 602, "message": f"{error.args[0]} in body is required"}, status=422
                )
            except ValueError as error:
                return web.json_response(str(error), status=400)

        return answer

    def _firing(self) -> list[Alert]:
        return [alert for alert in self.alerts if not alert.pending and not alert.ended]

    def _status(self, alert: Alert) -> Json:
        silenced_by = [s.id for s in self.silences if s.state == "active" and s.matches(alert.labels)]
        source = self.inhibits.get(alert.labels.get("alertname", ""))
        inhibitors = [a for a in self._firing() if a.labels.get("alertname") == source] if source else []
        return {
            "state": "suppressed" if silenced_by or inhibitors else "active",
            "silencedBy": silenced_by,
            "inhibitedBy": [_fingerprint(inhibitor) for inhibitor in inhibitors[:1]],
        }

    async def _list_alerts(self, request: web.Request) -> web.Response:
        matchers, now = [], datetime.now(UTC)
        for text in request.query.getall("filter", []):
            if not (match := re.fullmatch(MATCHER, text)):
                raise ValueError(f"bad matcher format: {text}")
            matchers.append(Matcher.quoted(*match.groups()))
        shared = {
            "endsAt": stamp(now + _RESOLVE_TIMEOUT),
            "updatedAt": stamp(now),
            "receivers": [{"name": RECEIVER}],
        }
        found = [a for a in self._firing() if all(matcher.matches(a.labels) for matcher in matchers)]
        return web.json_response([_described(a) | shared | {"status": self._status(a)} for a in found])

    async def _post_alerts(self, request: web.Request) -> web.Response:
        for raw in await request.json():
            alert = next((each for each in self._firing() if each.labels == raw["labels"]), None)
            if alert is None:
                self.alerts.append(alert := Alert(raw["labels"]))
            alert.annotations = raw.get("annotations", {})
            if "endsAt" in raw and datetime.fromisoformat(raw["endsAt"]) <= datetime.now(UTC):
                alert.resolve()
        return web.Response()

    async def _list_silences(self, _: web.Request) -> web.Response:
        return web.json_response([silence.as_json() for silence in self.silences])

    async def _post_silence(self, request: web.Request) -> web.Response:
        self.writes.append("POST")
        raw = await request.json()
        new = _validated(raw)
        if "id" in raw:
            if not (old := self._silence(raw["id"])):
                return web.json_response("silence not found", status=404)
            same_start = stamp(old.starts) == raw["startsAt"] or old.state == "pending"
            if (
                old.state != "expired"
                and same_start
                and old.as_json()["matchers"] == new.as_json()["matchers"]
            ):
                old.ends, old.author, old.comment = new.ends, new.author, new.comment
                return web.json_response({"silenceID": old.id})
            old.expire()
        self.silences.append(new)
        return web.json_response({"silenceID": new.id})

    async def _delete_silence(self, request: web.Request) -> web.Response:
        self.writes.append("DELETE")
        if not (silence := self._silence(request.match_info["id"])):
            return web.json_response("silence not found", status=500)
        silence.expire()
        return web.Response()

    def _silence(self, silence_id: str) -> Silence | None:
        return next((silence for silence in self.silences if silence.id == silence_id), None)


def _validated(raw: Json) -> Silence:
    starts, ends = (datetime.fromisoformat(raw[key]) for key in ("startsAt", "endsAt"))
    new = Silence(
        matchers=raw["matchers"],
        starts=max(starts, datetime.now(UTC)),
        ends=ends,
        author=raw["createdBy"],
        comment=raw["comment"],
    )
    if new.ends <= new.starts:
        raise ValueError("Failed to create silence: end time can't be in the past, or before the start")
    if not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", matcher["name"]) for matcher in new.matchers):
        raise ValueError("silence invalid: invalid label name")
    if new.matches({}):
        raise ValueError("silence invalid: at least one matcher must not match the empty string")
    return new


def _matcher(raw: Json) -> Matcher:
    operator = ("=" if raw.get("isEqual", True) else "!") + ("~" if raw["isRegex"] else "")
    return Matcher(raw["name"], operator, raw["value"])


def _described(alert: Alert) -> Json:
    return {
        "labels": alert.labels,
        "annotations": alert.annotations,
        "startsAt": stamp(alert.since),
        "generatorURL": "",
        "fingerprint": _fingerprint(alert),
    }


def _fingerprint(alert: Alert) -> str:
    return hashlib.sha256(json.dumps(alert.labels, sort_keys=True).encode()).hexdigest()[:16]


def _common(every: Sequence[Labels]) -> Labels:
    return {key: value for key, value in every[0].items() if all(each.get(key) == value for each in every)}
