"""Elasticsearch and OpenSearch: reads health, indices and shards, and searches logs. It changes nothing."""

from agents.ops.system import Specialist, System
from agents.ops.systems.elasticsearch.check import check
from agents.ops.systems.elasticsearch.cluster import ElasticsearchSettings, SearchCluster
from agents.ops.systems.elasticsearch.permissions import permissions
from agents.ops.systems.elasticsearch.reads import es_health, indices, unassigned_shards
from agents.ops.systems.elasticsearch.search import search_logs
from agents.ops.systems.elasticsearch.shortcuts import shortcut

ELASTICSEARCH = System(
    kinds=("elasticsearch", "opensearch"),
    title="Elasticsearch",
    specialist=Specialist(
        agent="elasticsearch_agent",
        title="Elasticsearch",
        focus="Elasticsearch or OpenSearch: health, disks, indices and shards; searching stored logs.",
        instructions=(
            "You look after Elasticsearch or OpenSearch. For its state, start with `es_health`; "
            "if it is red or yellow, `unassigned_shards` says why. "
            "Yellow is ordinary with one data node, which cannot hold replicas. "
            "`search_logs` finds an exact phrase, so search for a few words that the log itself would hold. "
            "You cannot change anything: say what an admin would have to do."
        ),
        names=("elasticsearch", "elastic search", "opensearch", "elastic", "es", "엘라스틱", "오픈서치"),
        keywords=(
            *("kibana", "키바나", "엘라스틱 ?서치", "index (?:patterns?|templates?|lifecycle)", "ilm"),
            "(?:red|yellow) (?:cluster|index|indexes)",
            "(?:cluster|index|elastic|es) (?:is |went |go |turn(?:ed)? |still |status )*(?:red|yellow)",
            "클러스터.{0,8}(?:yellow|red|옐로|레드|노란|빨간)",
            *("(?:disk|low|high) watermarks?", "flood[- ]stage", "allocation explain"),
            *("(?:unassigned|primary|replica) shards?", "search (?:the |our |all )?logs", "log search"),
            *("로그 ?검색", "샤드"),
            *(r"_(?:cat|cluster|bulk|search)/?\w*", r"(?:mapper_parsing|circuit_breaking|cluster_block)\w*"),
            *("bulk (?:index(?:ing)?|rejections?)", "doc counts?"),
        ),
        everyday=(
            *(
                "elastic",
                "es",
                "엘라스틱",
                "shards?",
                "indices|index(?:es)?(?! of)",
                "인덱스",
                "data streams?",
            ),
            *("unassigned|relocating", "nodes?", "노드", "reindex(?:ed|ing)?", "색인"),
        ),
    ),
    settings=ElasticsearchSettings,
    connect=SearchCluster,
    tools=(es_health, indices, unassigned_shards, search_logs),
    check=check,
    fault_names={
        "red_cluster": ("cluster red", "unassigned shards"),
        "yellow_cluster": ("cluster yellow", "unassigned shards"),
        "no_master": ("master not discovered", "no master", "master election"),
        "disk_watermark": ("disk watermark", "flood stage", "index read-only", "disk full"),
    },
    permissions=permissions,
    shortcut=shortcut,
    examples=("es health", "indices", "shards"),
    read_forms=("search logs for WORDS",),
)
