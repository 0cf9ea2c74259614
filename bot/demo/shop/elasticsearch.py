"""An Elasticsearch cluster in memory: health, shards and phrase search, over the real REST API."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

from aiohttp import web

from bot.server import listening

Json = dict[str, Any]

_DISK = "cluster.routing.allocation.disk."
_DEFAULTS = {"watermark.low": "85%", "watermark.high": "90%", "watermark.flood_stage": "95%"}
_LONGEST_REQUEST_LINE = 4096
_WAIT_FOR_MASTER = 30
_NO_TIME = -(2**63)


@dataclass(kw_only=True)
class SimulatedNode:
    name: str
    roles: str = "dim"
    disk_percent: float = 40
    disk_bytes: int = 500 * 2**30


@dataclass(kw_only=True)
class SimulatedIndex:
    """It has one shard. Each replica needs a data node of its own."""

    name: str
    replicas: int = 0
    documents: list[Json] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    data_stream: str = ""
    closed: bool = False
    lost: bool = False
    """Its data was on a node that left."""
    required_node: str = ""
    reason: str = "INDEX_CREATED"
    """What left its shards without a node, if any are."""
    since: datetime = field(default_factory=lambda: datetime.now(UTC))


class SimulatedElasticsearch:
    url: str
    """Set by `serving`."""

    def __init__(self) -> None:
        self.nodes = [SimulatedNode(name="search-1")]
        self.indices: dict[str, SimulatedIndex] = {}
        self.cluster_settings: dict[str, str] = {}
        self.delay = 0.0
        self.has_master = True

    def create(self, name: str, **state: Any) -> SimulatedIndex:
        self.indices[name] = SimulatedIndex(name=name, **state)
        return self.indices[name]

    def log(self, index: str, message: str, at: datetime | None = None, **fields: Any) -> None:
        document = {"@timestamp": (at or datetime.now(UTC)).isoformat(), "message": message, **fields}
        (self.indices.get(index) or self.create(index)).documents.append(document)

    @property
    def settings(self) -> dict[str, str]:
        return {"url": self.url}

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator["SimulatedElasticsearch"]:
        routes = [
            web.get("/_cluster/health", self._answer(self._health)),
            web.get("/_cluster/health/{names}", self._answer(self._health)),
            web.get("/_cluster/settings", self._answer(self._settings)),
            web.get("/_cat/{what:indices|shards|nodes}", self._answer(self._cat)),
            web.get("/_resolve/index/{names}", self._answer(self._resolve)),
            web.post("/_cluster/allocation/explain", self._answer(self._explain)),
            web.post("/{names}/_search", self._answer(self._search)),
        ]
        async with listening(routes, "127.0.0.1", 0) as port:
            self.url = f"http://127.0.0.1:{port}"
            yield self

    def _answer(self, handler: Callable[[web.Request, Any], Any]) -> Callable[..., Awaitable[web.Response]]:
        async def answer(request: web.Request) -> web.Response:
            await asyncio.sleep(self.delay)
            try:
                if len(request.raw_path) > _LONGEST_REQUEST_LINE:
                    raise _Refusal(
                        400, "too_long_http_line_exception", "An HTTP line is larger than 4096 bytes."
                    )
                if not self.has_master and request.path.startswith(("/_cluster", "/_cat")):
                    limit = "timeout" if request.path.startswith("/_cluster/health") else "master_timeout"
                    await asyncio.sleep(0 if limit in request.query else _WAIT_FOR_MASTER)
                    raise _Refusal(503, "master_not_discovered_exception", None)
                return web.json_response(
                    handler(request, await request.json() if request.body_exists else {})
                )
            except _Refusal as refusal:
                status, kind, reason = refusal.args
                cause = {"type": kind, "reason": reason}
                return web.json_response(
                    {"error": {"root_cause": [cause], **cause}, "status": status}, status=status
                )

        return answer

    @property
    def _data_nodes(self) -> list[str]:
        return [node.name for node in self.nodes if "d" in node.roles]

    def _placed(self, index: SimulatedIndex) -> int:
        """How many copies have a node."""
        able = [name for name in self._data_nodes if index.required_node in ("", name)]
        return 0 if index.lost else min(1 + index.replicas, len(able))

    def _colour(self, indices: list[SimulatedIndex]) -> str:
        if not all(map(self._placed, indices)):
            return "red"
        return "yellow" if any(self._placed(each) <= each.replicas for each in indices) else "green"

    def _named(self, request: web.Request) -> list[SimulatedIndex]:
        names = set(request.match_info.get("names", "*").split(","))
        patterns = [name for name in names if "*" in name]
        return [
            each
            for each in self.indices.values()
            if names & {each.name, each.data_stream, *each.aliases}
            or any(fnmatchcase(each.name, pattern) for pattern in patterns)
        ]

    def _health(self, request: web.Request, _: Json) -> Json:
        indices = self._named(request)
        placed = [self._placed(each) for each in indices]
        return {
            "cluster_name": "shop",
            "status": self._colour(indices),
            "number_of_nodes": len(self.nodes),
            "number_of_data_nodes": len(self._data_nodes),
            "active_primary_shards": sum(map(bool, placed)),
            "active_shards": sum(placed),
            "unassigned_shards": sum(1 + each.replicas for each in indices) - sum(placed),
            **dict.fromkeys(("initializing_shards", "relocating_shards", "number_of_pending_tasks"), 0),
        }

    def _settings(self, request: web.Request, _: Json) -> Json:
        if request.query.get("flat_settings") != "true":
            raise _unsupported("nested settings")
        defaults = {"defaults": {_DISK + key: value for key, value in _DEFAULTS.items()}}
        wanted = request.query.get("include_defaults") == "true"
        return {"persistent": self.cluster_settings, "transient": {}, **(defaults if wanted else {})}

    def _cat(self, request: web.Request, _: Json) -> list[Json]:
        if (request.query.get("format"), request.query.get("bytes")) != ("json", "b"):
            raise _unsupported("tables as text")
        rows = {"indices": self._index_rows, "shards": self._shard_rows, "nodes": self._node_rows}
        columns = request.query["h"].split(",")
        return [
            {key: None if row[key] is None else str(row[key]) for key in columns if key in row}
            for row in rows[request.match_info["what"]]()
        ]

    def _index_rows(self) -> Iterator[Json]:
        for each in self.indices.values():
            readable = self._placed(each) and not each.closed
            yield {
                "index": each.name,
                "health": self._colour([each]),
                "status": "close" if each.closed else "open",
                "pri": 1,
                "rep": each.replicas,
                "docs.count": len(each.documents) if readable else None,
                "store.size": 208 + len(str(each.documents)) if readable else None,
            }

    def _shard_rows(self) -> Iterator[Json]:
        for each in self.indices.values():
            for copy in range(1 + each.replicas):
                started = copy < self._placed(each)
                yield {
                    "index": each.name,
                    "shard": 0,
                    "prirep": "r" if copy else "p",
                    "state": "STARTED" if started else "UNASSIGNED",
                    "unassigned.reason": None if started else "NODE_LEFT" if each.lost else each.reason,
                    "unassigned.at": None if started else f"{each.since:%Y-%m-%dT%H:%M:%S}.000Z",
                }

    def _node_rows(self) -> Iterator[Json]:
        for node in self.nodes:
            free = int(node.disk_bytes * (100 - node.disk_percent) / 100)
            disk = {"disk.total": node.disk_bytes, "disk.avail": free}
            yield {"name": node.name, "node.role": node.roles, "heap.percent": 48, "cpu": 12, **disk}

    def _resolve(self, request: web.Request, _: Json) -> Json:
        def wanted(name: str) -> bool:
            return any(fnmatchcase(name, pattern) for pattern in request.match_info["names"].split(","))

        aliases: dict[str, list[str]] = {}
        streams: dict[str, list[str]] = {}
        for each in self.indices.values():
            for alias in filter(wanted, each.aliases):
                aliases.setdefault(alias, []).append(each.name)
            if each.data_stream and wanted(each.data_stream):
                streams.setdefault(each.data_stream, []).append(each.name)
        plain = [each for each in self.indices.values() if not each.closed and not each.data_stream]
        return {
            "indices": [{"name": each.name, "attributes": ["open"]} for each in plain if wanted(each.name)],
            "aliases": [{"name": name, "indices": indices} for name, indices in aliases.items()],
            "data_streams": [{"name": name, "backing_indices": indices} for name, indices in streams.items()],
        }

    def _explain(self, _: web.Request, asked: Json) -> Json:
        if not (index := self.indices.get(asked["index"])):
            raise _Refusal(404, "index_not_found_exception", f"no such index [{asked['index']}]")
        if self._placed(index) > (0 if asked["primary"] else index.replicas):
            return asked | {"current_state": "started"}
        said = asked | {"current_state": "unassigned"}
        if index.lost and asked["primary"]:
            why = "the node that held the only current copy of this shard is no longer in the cluster"
            return said | {"can_allocate": "no_valid_shard_copy", "allocate_explanation": why}
        if index.lost:
            why = "primary shard for this replica is not yet active"
        elif index.required_node:
            why = "node does not match index setting [index.routing.allocation.require] "
            why += f'filters [_name:"{index.required_node}"]'
        else:
            why = (
                f"a copy of this shard is already allocated to this node [[{index.name}][0], [P], s[STARTED]]"
            )
        deciders = [{"decision": "NO", "explanation": why}]
        return said | {
            "can_allocate": "no",
            "allocate_explanation": "cannot allocate because allocation is not permitted to any of the nodes",
            "node_allocation_decisions": [{"node_name": n, "deciders": deciders} for n in self._data_nodes],
        }

    def _search(self, request: web.Request, asked: Json) -> Json:
        indices = [each for each in self._named(request) if not each.closed]
        live = [each for each in indices if self._placed(each)]
        if indices and not live:
            raise _Refusal(503, "search_phase_execution_exception", "all shards failed")
        (time_field,) = asked["sort"][0]
        hits: list[Json] = [
            {"_index": each.name, "_source": document, "sort": [_millis(document, time_field)]}
            for each in live
            for document in each.documents
            if all(_passes(document, clause) for clause in asked["query"]["bool"]["filter"])
        ]
        hits.sort(key=lambda hit: hit["sort"], reverse=asked["sort"][0][time_field]["order"] == "desc")
        total = {"value": min(len(hits), 10_000), "relation": "gte" if len(hits) > 10_000 else "eq"}
        return {
            "timed_out": False,
            "_shards": {"total": len(indices), "successful": len(live), "skipped": 0, "failed": 0},
            "hits": {"total": total, "hits": hits[: asked.get("size", 10)]},
        }


class _Refusal(Exception):
    """A status, a type and a reason."""


def _unsupported(what: str) -> _Refusal:
    return _Refusal(400, "illegal_argument_exception", f"this simulated cluster does not serve {what}")


def _millis(document: Json, name: str) -> int:
    return int(datetime.fromisoformat(document[name]).timestamp() * 1000) if name in document else _NO_TIME


def _passes(document: Json, clause: Json) -> bool:
    match clause:
        case {"multi_match": {"query": str(text), "type": "phrase"}}:
            return bool(_words(text).strip()) and _holds(document, _words(text))
        case {"range": dict(bounds)}:
            return all(_millis(document, name) >= bound["gte"] for name, bound in bounds.items())
    raise _unsupported(f"a {next(iter(clause))} query")


def _words(text: str) -> str:
    """As with the standard analyzer, a dot between two letters ends no word."""
    return " ".join(["", *re.findall(r"(?:\w|(?<=[a-z])\.(?=[a-z]))+", text.lower()), ""])


def _holds(value: Any, phrase: str) -> bool:
    if isinstance(value, dict):
        return any(_holds(each, phrase) for each in value.values())
    return phrase in _words(str(value))
