"""One Prometheus, through its HTTP API."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from agents.errors import Mistake, TooSlow
from agents.ops.http import Erred, Http, HttpSettings, Rejected, TooLarge
from agents.ops.shown import shortened
from agents.ops.systems.prometheus.alert import Alert


class Reply(NamedTuple):
    data: Any
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Target:
    labels: Mapping[str, str]
    health: str
    """`up`, `down`, or `unknown` until its first scrape."""
    error: str = ""
    scraped_at: str = ""

    @property
    def job(self) -> str:
        return self.labels.get("job", "")

    @property
    def instance(self) -> str:
        return self.labels.get("instance", "")


class Prometheus:
    def __init__(self, name: str, settings: HttpSettings) -> None:
        self.name, self._http = name, Http(name, settings)

    async def close(self) -> None:
        await self._http.close()

    async def get(self, path: str, **query: str) -> Reply:
        try:
            reply = await self._http.json("GET", f"/api/v1/{path}", query=query)
        except (Rejected, Erred) as error:
            body = error.body if isinstance(error.body, dict) else {}
            if body.get("errorType") == "timeout":
                raise TooSlow(f"{self.name} stopped the query at its time limit. Ask for less.") from None
            if error.status in (400, 422) and "error" in body:
                words = str(body["error"]).removeprefix('invalid parameter "query": ')
                raise Mistake(f"{self.name} could not run that query: {shortened(words, 600)}") from None
            raise
        if not isinstance(reply, dict) or reply.get("status") != "success":
            raise self._http.not_its_api()
        return Reply(reply.get("data"), [*reply.get("warnings", ()), *reply.get("infos", ())])

    async def alerts(self) -> list[Alert]:
        return [
            Alert(
                labels=raw["labels"],
                annotations=raw.get("annotations") or {},
                state=raw["state"],
                since=datetime.fromisoformat(at) if (at := raw.get("activeAt")) else datetime.now(UTC),
            )
            for raw in (await self.get("alerts")).data["alerts"] or ()
            if raw["state"] in ("firing", "pending")
        ]

    async def targets(self) -> list[Target]:
        try:
            listed = (await self.get("targets", state="active")).data["activeTargets"] or ()
        except TooLarge:
            # The list cannot be paged, and is mostly discovery labels. `up` lacks only the errors.
            series = (await self.get("query", query="up")).data["result"]
            return [
                Target(labels=s["metric"], health="down" if s["value"][1] == "0" else "up") for s in series
            ]
        return [
            Target(labels=t["labels"], health=t["health"], error=t["lastError"], scraped_at=t["lastScrape"])
            for t in listed
        ]

    async def metric_names(self) -> list[str]:
        return list((await self.get("label/__name__/values")).data or ())

    async def metrics(self) -> dict[str, Mapping[str, str]]:
        """Each name, with its `type` and `help` where its exporter gave them."""
        names, described = await asyncio.gather(self.metric_names(), self._metadata())

        def description(name: str) -> Mapping[str, str]:
            # A histogram's three series are described under the name that they share.
            family, _, part = name.rpartition("_")
            shared = described.get(family) if part in ("bucket", "sum", "count", "total") else None
            return (described.get(name) or shared or [{}])[0]

        return {name: description(name) for name in names}

    async def _metadata(self) -> Mapping[str, list[Mapping[str, str]]]:
        try:
            return (await self.get("metadata")).data or {}
        except (Rejected, TooLarge):
            return {}  # Not every server that speaks this API keeps any.
