import pytest
from confluent_kafka import KafkaError

from tests.effort import in_full
from tests.kafka.reading import findings


async def verdicts(kafka, **settings):
    found = await findings(kafka, **settings)
    assert not any(finding.fixes for finding in found)
    return [(finding.level, finding.summary) for finding in found]


async def test_an_ordinary_cluster_gives_one_ok_finding(kafka):
    kafka.consume("orders-consumer", "orders", lag=120)
    kafka.consume("nightly-export", "orders", lag=900, members=0)
    kafka.consume("deploying", "orders").rebalancing = True
    kafka.groups["orders-consumer"].committed["deleted-topic", 0] = 5
    assert await verdicts(kafka) == [("ok", "3 brokers, 1 topic, 3 groups, highest lag 900")]


async def test_high_lag_is_a_warning_about_the_group_s_service(kafka):
    kafka.consume("orders-consumer", "orders", lag=48_210)
    [finding] = await findings(kafka)
    assert (finding.level, finding.summary) == ("warning", "orders-consumer: lag 48,210")
    assert (finding.service, finding.problem, finding.fixes) == ("orders-consumer", "consumer_lag", ())
    assert finding.evidence[0] == "orders-0: committed 13,930 of 30,000"


@in_full
@pytest.mark.parametrize(
    ("group", "watched", "level", "problem", "ending"),
    [
        ({"members": 0}, ["billing"], "critical", "stalled_consumer", ", no members"),
        ({"members": 0}, [], "warning", "stalled_consumer", ", no members (stalled or abandoned)"),
        ({"rebalancing": True}, [], "critical", "stalled_consumer", ", rebalancing"),
        ({"members": 0, "protocol": ""}, ["billing"], "warning", "consumer_lag", ""),
    ],
    ids=["stalled", "perhaps abandoned", "rebalancing", "self-assigned"],
)
async def test_a_stalled_group_is_critical_unless_it_may_be_abandoned(
    kafka, group, watched, level, problem, ending
):
    vars(kafka.consume("billing", "orders", lag=20_000)).update(group)
    [finding] = await findings(kafka, groups=watched)
    assert (finding.level, finding.problem, finding.fixes) == (level, problem, ())
    assert finding.summary == f"billing: lag 20,000{ending}"


async def test_a_replica_that_falls_behind_is_a_warning(kafka):
    kafka.topics["orders"][0].behind = {3}
    assert await verdicts(kafka) == [("warning", "1 partition under-replicated in orders")]


async def test_a_lost_broker_takes_its_only_copies_offline_and_their_lag_is_unknown(kafka):
    kafka.add_topic("clicks", replicas=1)
    kafka.consume("stats", "clicks", lag=30)
    kafka.down = {2}
    assert await verdicts(kafka) == [
        ("critical", "1 partition offline in clicks, broker 2 is down"),
        ("warning", "3 partitions under-replicated in orders, broker 2 is down"),
        ("unknown", "stats: lag at least 20 (1 of 3 partitions not read)"),
    ]


@in_full
async def test_a_hung_broker_does_not_hide_what_the_others_know(kafka):
    kafka.consume("billing", "orders", lag=60_000)
    kafka.hung = {kafka.coordinator("billing") % 3 + 1}
    found = await verdicts(kafka)
    assert found[0] == ("warning", "billing: lag at least 40,000 (1 of 3 partitions not read)")
    assert ("unknown", "Some groups' lag not checked: the groups could not be read (timed out)") in found


async def test_a_group_list_that_failed_is_unknown(kafka):
    kafka.list_groups_error = KafkaError.CLUSTER_AUTHORIZATION_FAILED
    assert await verdicts(kafka) == [
        ("unknown", "Lag not checked: the groups could not be read (cluster authorization failed)")
    ]


async def test_a_forbidden_group_is_unknown(kafka):
    kafka.consume("billing", "orders").error = KafkaError.GROUP_AUTHORIZATION_FAILED
    assert await verdicts(kafka) == [("unknown", "billing: lag unknown (group authorization failed)")]


async def test_a_moving_coordinator_which_crashes_librdkafka_leaves_the_rest_of_the_check(kafka):
    kafka.consume("billing", "orders").error = KafkaError.NOT_COORDINATOR
    kafka.topics["orders"][0].behind = {3}
    assert [level for level, _ in await verdicts(kafka)] == ["warning", "unknown"]


async def test_many_lagging_groups_are_summed_up_after_the_worst(kafka):
    for number in range(50):
        kafka.consume(f"group-{number}", "orders", lag=20_000 + number)
    kafka.groups["group-0"].rebalancing = True
    found = await findings(kafka)
    assert [finding.subject for finding in found[:2]] == ["group-0", "group-49"]
    assert (len(found), found[-1].summary) == (21, "30 more groups over 10,000 behind")


async def test_triage_links_what_a_lost_broker_leaves_offline_and_under_replicated(kafka, team):
    kafka.add_topic("audit", replicas=1)
    kafka.down.add(1)
    await team.start(systems={"kafka": kafka.settings})
    answer = await (await team.command("/triage")).shows("Handing over")
    assert "Also about partitions: [2]." in answer.readable
    assert "no link" not in answer.readable
