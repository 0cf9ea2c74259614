"""Log search. The text goes in as a phrase, and only names that the cluster itself lists go in a path."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from agents.duration import Duration
from agents.errors import Mistake, Refused, no_such
from agents.ops.deadline import patience
from agents.ops.http import Erred
from agents.ops.shown import MAX_ROWS, Row, counted, length_of, table
from agents.ops.systems.elasticsearch.cluster import ElasticsearchSettings, Json, SearchCluster
from agents.ops.systems.elasticsearch.reads import matches, unprefixed
from agents.redaction import redact_value
from agents.tools import Evidence, read
from agents.updates import Text

LONGEST_TEXT = 500
_LONGEST_PATH = 3000  # servers take a request line of 4 KB
_WHOLE_WORDS = (
    "Only whole words match, and a dotted name is usually one word: "
    "search for java.io.IOException, not IOException."
)


@read("search logs")
async def search_logs(
    cluster: SearchCluster, text: str = "", index: str = "", since: Duration | None = None
) -> Evidence:
    """Find the log entries that hold some words, newest first.

    Args:
        text: Whole words, in order, in any field. No operators or wildcards. Empty for every entry.
        index: An index, alias or data stream, where * stands for anything. Empty for all that are allowed.
        since: Only this far back, such as 1h.
    """
    if len(text) > LONGEST_TEXT:
        raise Mistake(f"Search for {LONGEST_TEXT} characters at most. A few telling words are enough.")
    names = await _searchable(cluster, index.strip().lower() or "*")
    body = _request(cluster.settings, text.strip(), since)
    replies = await asyncio.gather(*(_search(cluster, batch, body) for batch in _batches(names)))
    hits = [hit for reply in replies for hit in reply["hits"]["hits"]]
    hits.sort(key=lambda hit: hit["sort"], reverse=True)
    totals = [reply["hits"]["total"] for reply in replies]
    total = sum(each["value"] for each in totals)
    summary = "at least " * any(each["relation"] != "eq" for each in totals) + counted(
        total, "match", "matches"
    )
    summary += f" in {names[0] if len(names) == 1 else counted(len(names), 'index', 'indices')}"
    summary += f" over the last {length_of(since)}" if since else ""
    summary += _gaps(replies)
    if not hits:
        said = f"{summary}. {_WHOLE_WORDS}" if text.strip() else f"{summary}."
        return Evidence(summary=summary, shown=Text(text=said, source="handrail"))
    rows = [_row(cluster.settings, hit) for hit in hits[:MAX_ROWS]]
    shown = table(summary, ("time", "index", "level", "message"), rows)
    return Evidence(summary=summary, shown=shown.model_copy(update={"total_rows": total}))


async def _searchable(cluster: SearchCluster, wanted: str) -> list[str]:
    allowed = cluster.settings.indices
    # With a wildcard, a name that does not exist is no error.
    listed = await cluster.get("/_resolve/index/" + ",".join(f"{each.rstrip('*')}*" for each in allowed))
    reach = {each["name"]: [each["name"]] for each in listed["indices"] if "open" in each["attributes"]}
    reach |= {each["name"]: each["backing_indices"] for each in listed["data_streams"]}
    aliases = {each["name"]: each["indices"] for each in listed["aliases"]}
    known = [
        name
        for name, targets in (reach | aliases).items()
        if any(matches(name, each) for each in allowed) and not _is_system(name, targets)
    ]
    found = {name for name in known if matches(name, wanted)}
    if not found and wanted == "*":
        raise Refused(f"{cluster.name} has no index that may be searched. An admin can check `indices`.")
    if not found:
        raise no_such("searchable index", wanted, known)
    covered = {each for name in found & reach.keys() for each in (name, *reach[name])}
    return sorted(name for name in found if name not in aliases or not covered.issuperset(aliases[name]))


def _is_system(name: str, targets: Sequence[str]) -> bool:
    return name.startswith(".") or any(unprefixed(each).startswith(".") for each in targets)


def _batches(names: Sequence[str]) -> Iterator[str]:
    batch = ""
    for name in (quote(name, safe="") for name in names):
        if len(batch) + len(name) > _LONGEST_PATH:
            yield batch
            batch = ""
        batch += f",{name}" if batch else name
    yield batch


def _request(settings: ElasticsearchSettings, text: str, since: timedelta | None) -> Json:
    time, filters = settings.time_field, list[Json]()
    if text:
        filters.append({"multi_match": {"query": text, "type": "phrase", "lenient": True}})
    if since:
        start = max(0, int(1000 * (datetime.now(UTC).timestamp() - since.total_seconds())))
        filters.append({"range": {time: {"gte": start, "format": "epoch_millis"}}})
    return {
        "size": MAX_ROWS,
        "timeout": f"{patience() * 1000:.0f}ms",
        "query": {"bool": {"filter": filters}},
        # As `date`, the value that each hit is sorted by is in milliseconds, whatever its mapping.
        "sort": [{time: {"order": "desc", "unmapped_type": "date", "numeric_type": "date"}}],
    }


async def _search(cluster: SearchCluster, names: str, body: Json) -> Json:
    try:
        return dict(await cluster.query(f"/{names}/_search", body, ignore_unavailable="true"))
    except Erred:
        # Indices with no live shard get a 503, though the cluster is up and another try cannot help.
        health = await cluster.get(f"/_cluster/health/{names}", timeout="0s")
        if health["active_primary_shards"]:
            raise
    nothing = {"hits": [], "total": {"value": 0, "relation": "eq"}}
    return {"timed_out": False, "_shards": {"total": 1, "successful": 0}, "hits": nothing}


def _gaps(replies: Sequence[Json]) -> str:
    shards = [reply["_shards"] for reply in replies]
    if failures := [failure["reason"] for each in shards for failure in each.get("failures", [])]:
        return f", but some shards failed ({failures[0].get('reason') or failures[0]['type']})"
    # A shard with no node is not counted as failed.
    if any(each["successful"] < each["total"] for each in shards):
        return ", but some shards are unavailable and were not searched"
    return ", but the search ran out of time" if any(reply["timed_out"] for reply in replies) else ""


def _row(settings: ElasticsearchSettings, hit: Json) -> Row:
    source, (millis, *_) = hit.get("_source", {}), hit["sort"]
    has_time = isinstance(millis, int) and 0 <= millis < 10**14
    time = f"{datetime.fromtimestamp(millis / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC" if has_time else ""
    level = _field(source, "log.level") or _field(source, "level")
    # Masked while it still has its keys, which give a secret away.
    message = _field(source, settings.message_field) or json.dumps(redact_value(source), ensure_ascii=False)
    return time, hit["_index"], level, message


def _field(source: object, path: str) -> str:
    """A dotted name may be one key, or lead through several."""
    if not isinstance(source, dict):
        return ""
    if isinstance(value := source.get(path), str | int):
        return str(value)
    head, _, rest = path.partition(".")
    return _field(source.get(head), rest)
