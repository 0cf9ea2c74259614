"""What must hold on the simulated cluster and on OpenSearch alike."""

from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from agents.errors import Refused, WhichOne
from agents.ops.systems.elasticsearch import ELASTICSEARCH
from agents.ops.systems.elasticsearch.check import check
from agents.ops.systems.elasticsearch.reads import es_health, indices, unassigned_shards
from agents.ops.systems.elasticsearch.search import search_logs
from tests.connections import connected
from tests.elasticsearch.opensearch import opensearch
from tests.elasticsearch.scenes import Real, Simulated


def entry(message, minutes_ago=1, **fields):
    at = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    return {"@timestamp": at.isoformat(), "message": message, **fields}


async def messages(cluster, *arguments, **named):
    found = await search_logs(cluster, *arguments, **named)
    return [row[-1] for row in getattr(found.shown, "rows", ())]


async def an_empty_cluster_is_green(scene, cluster):
    assert [(f.level, f.summary) for f in await check(cluster)] == [("ok", "green, 1 node, 0 shards")]
    assert (await indices(cluster)).summary == "0 indices"
    assert (await unassigned_shards(cluster)).summary == "0 unassigned shards"
    ((name, _, _, _, disk, free, watermark),) = (await es_health(cluster)).shown.rows
    assert (name, 0 <= disk <= 100, free[-2:], watermark) == ("search-1", True, "iB", "")
    with pytest.raises(Refused, match="no index that may be searched"):
        await search_logs(cluster, "error")


async def replicas_on_a_single_node_are_ordinary(scene, cluster):
    await scene.index("logs", replicas=1)
    (finding,) = await check(cluster)
    assert (finding.level, "single data node" in finding.summary) == ("ok", True)
    ((*shard, since, why),) = (await unassigned_shards(cluster)).shown.rows
    assert (shard, why) == (["logs", 0, "replica"], "a copy of this shard is already allocated to this node")
    assert since.startswith("INDEX_CREATED")


async def a_red_cluster_names_the_index_and_why(scene, cluster):
    await scene.index("logs", entry("paid"), replicas=1)
    await scene.index("orders", required_node="gone", replicas=1)
    assert (await es_health(cluster)).summary == "red, 1 node, 4 shards, 3 unassigned"
    (finding,) = await check(cluster)
    assert (finding.level, finding.fixes) == ("critical", ())
    assert finding.summary == "cluster is red: 1 primary shard unavailable in orders"
    assert 'filters [_name:"gone"]' in finding.evidence[0]
    assert (await unassigned_shards(cluster)).shown.rows[0][:3] == ("orders", 0, "primary")
    for index, count in (("", "1 match"), ("orders", "0 matches")):
        summary = (await search_logs(cluster, "paid", index)).summary
        assert summary.startswith(count)
        assert summary.endswith("were not searched")


async def indices_come_worst_first_then_biggest(scene, cluster):
    await scene.index("small")
    await scene.index("big", entry("a long line " * 50))
    await scene.index("unsafe", replicas=1)
    await scene.index("old", closed=True)
    rows = (await indices(cluster)).shown.rows
    assert [(row[0], row[1], row[4]) for row in rows] == [
        ("unsafe", "yellow", 0),
        ("big", "green", 1),
        ("small", "green", 0),
        ("old", "green (closed)", None),
    ]
    assert (await indices(cluster, "s*")).summary == "1 index"


async def a_disk_is_judged_by_the_watermarks_that_are_set(scene, cluster):
    await scene.watermarks("900tb", "2b", "1b")
    (finding,) = await check(cluster)
    assert (finding.level, finding.subject) == ("warning", "node search-1")
    assert finding.summary.endswith("past the low watermark")


async def a_search_is_newest_first_across_indices_and_streams(scene, cluster):
    await scene.index("logs-a", entry("payment timed out", 90), entry("out, timed"), aliases=["logs"])
    await scene.index("undated", {"message": "Timed Out, who knows when"})
    await scene.index("old", entry("timed out long ago"), closed=True)
    await scene.stream("events", entry("call timed out", 5, log={"level": "ERROR"}))
    found = await search_logs(cluster, "timed out")
    assert [(bool(row[0]), *row[1:]) for row in found.shown.rows] == [
        (True, ".ds-events-000001", "ERROR", "call timed out"),
        (True, "logs-a", "", "payment timed out"),
        (False, "undated", "", "Timed Out, who knows when"),
    ]
    assert await messages(cluster, "timed out", since=timedelta(hours=1)) == ["call timed out"]
    assert await messages(cluster, "timed out", "logs", timedelta(days=999_999)) == ["payment timed out"]
    assert await messages(cluster, index="eve*") == ["call timed out"]


async def text_is_never_query_syntax(scene, cluster):
    await scene.index("logs", entry("red or blue", status=500), entry("red"), entry("blue"))
    for text in ("red OR blue", '"red" (or) /blue\\', "500"):
        assert await messages(cluster, text) == ["red or blue"]
    for text in ("*", "re*", "message:red", "status:[1 TO 999]"):
        assert await messages(cluster, text) == []


async def no_match_says_that_only_whole_words_count(scene, cluster):
    await scene.index("logs", entry("java.lang.NullPointerException: cart"))
    assert "Only whole words match" in (await search_logs(cluster, "NullPointerException")).shown.text
    assert await messages(cluster, "java.lang.NullPointerException")


async def only_allowed_indices_are_searched(scene, cluster):
    await scene.index("logs-app", entry("found in logs"))
    await scene.index("payroll", entry("found in payroll"))
    await scene.index(".security", entry("found in a system index"), aliases=["logs-alias"])
    assert sorted(await messages(cluster, "found")) == ["found in logs", "found in payroll"]
    async with connected(ELASTICSEARCH, url=scene.url, indices=["logs-*", "absent"]) as narrowed:
        assert await messages(narrowed, "found", "*") == ["found in logs"]
        for name in (
            ".security",
            ".*",
            "logs-alias",
            "payroll",
            "logs-app,payroll",
            "_all",
            "../_cat",
            "logs-ap?",
        ):
            with pytest.raises(WhichOne) as raised:
                await search_logs(narrowed, "found", name)
            assert set(raised.value.options) <= {"logs-app"}


async def more_names_than_fit_in_a_request_are_all_searched(scene, cluster):
    for number in range(6):
        await scene.index("로그" * 42 + str(number), entry(f"line {number}", minutes_ago=10 - number))
    assert await messages(cluster, "line") == [f"line {number}" for number in (5, 4, 3, 2, 1, 0)]


BEHAVIOURS = [
    an_empty_cluster_is_green,
    replicas_on_a_single_node_are_ordinary,
    a_red_cluster_names_the_index_and_why,
    indices_come_worst_first_then_biggest,
    a_disk_is_judged_by_the_watermarks_that_are_set,
    a_search_is_newest_first_across_indices_and_streams,
    text_is_never_query_syntax,
    no_match_says_that_only_whole_words_count,
    only_allowed_indices_are_searched,
    more_names_than_fit_in_a_request_are_all_searched,
]


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
async def test_on_the_simulated_cluster(behaviour, simulated, cluster):
    await behaviour(Simulated(simulated), cluster)


@pytest.fixture
def real_url():
    with opensearch() as url:
        yield url


@pytest.mark.timeout(400)
async def test_on_opensearch(real_url):
    """One test, so that one process starts one server however the tests are shared out."""
    async with aiohttp.ClientSession() as session, connected(ELASTICSEARCH, url=real_url) as cluster:
        scene = Real(session, real_url)
        for behaviour in BEHAVIOURS:
            await scene.clear()
            await behaviour(scene, cluster)
