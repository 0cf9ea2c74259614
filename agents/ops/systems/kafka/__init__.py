"""Kafka: reads brokers, topics, partitions and consumer groups. It changes nothing."""

from agents.ops.system import Specialist, System
from agents.ops.systems.kafka.check import check
from agents.ops.systems.kafka.cluster import Cluster
from agents.ops.systems.kafka.reads import brokers, lag, partitions, topics
from agents.ops.systems.kafka.settings import KafkaSettings
from agents.ops.systems.kafka.shortcuts import shortcut

_LAG = ("consumer lag", "group lag", "Kafka lag", "topic lag")

KAFKA = System(
    kinds=("kafka",),
    title="Kafka",
    specialist=Specialist(
        agent="kafka_health_agent",
        title="Kafka",
        focus="Brokers, topics, offline or under-replicated partitions, consumer groups and their lag.",
        instructions=(
            "You look after Kafka, and can only read it. For consumers, start with `lag`, then give it the "
            "worst group's name. Lag on one partition points to a hot key or a stuck member, and lag on all "
            "to consumers that are slow or gone. A group with no members may have crashed or been retired. "
            "One reading does not show whether lag is growing. Lag that could not be read is unknown, "
            "not zero. For replication, read `partitions` with `unhealthy`, then `brokers`."
        ),
        names=("kafka", "redpanda", "msk", "카프카"),
        keywords=(
            *("consumer (?:groups?|lag)", "(?:committed|consumer|end|latest) offsets?", "컨슈머"),
            *("under[- ]?replicated", "in[- ]sync replicas?", "isrs?", "urps?", "replication factor"),
            *("(?:partition|topic) (?:leaders?|retention)", "retention (?:\\w+ ){1,4}topic"),
            *("dlq|dead[- ]letter", "kraft", "파티션 ?리더"),
            r"retention\.(?:ms|bytes)|min\.insync\.replicas|cleanup\.policy|max\.poll\.\w+",
            r"not(?:leader|enoughreplicas)\w*|offsetoutofrange\w*|unknowntopic\w*",
        ),
        everyday=(
            *(
                "kafka",
                "카프카",
                "brokers?",
                "브로커",
                "(?<!off[ -])topics?(?! of)",
                "토픽",
                "offsets?",
                "오프셋",
            ),
            *("(?<!disk )(?<!network )(?<!table )(?<!root )partitions?", "(?<!디스크 )파티션"),
            *("consum(?:ers?|ing from)", "(?<!replication )(?<!replica )lag(?:ging)?", "(?<![가-힣])[랙렉]"),
            *("producers?", "프로듀서"),
            *("(?<!shard )(?<!shards )rebalanc(?:e|es|ed|ing)", "(?<!샤드 )리밸런[스싱]"),
        ),
    ),
    settings=KafkaSettings,
    connect=Cluster,
    tools=(brokers, topics, partitions, lag),
    check=check,
    fault_names={
        "consumer_lag": _LAG,
        "no_members": ("group empty", "no members", *_LAG),
        "rebalancing": ("group rebalancing", "consumer rebalancing", *_LAG),
        "under_replicated_partitions": ("under-replicated partitions", "ISR", "broker down"),
        "offline_partitions": ("offline partitions", "partition without leader", "broker down"),
    },
    shortcut=shortcut,
    examples=("lag", "topics", "brokers"),
    read_forms=("lag NAME",),
)
