"""What triage knows about the words that runbooks use."""

import re

from agents.ops.terms import Word, parted, terms_in, words_sought

_SYNONYMS = [
    words_sought(words)
    for words in (
        "node host machine vm 노드",
        "pod container 파드 컨테이너",
        "memory ram 메모리",
        "disk filesystem volume pvc storage 디스크",
        "full filling space",
        "latency slow 지연",
        "error 5xx 에러 오류",
        "fail failure 실패",
        "certificate cert 인증서",
        "expire expiry 만료",
        "lag behind",
        "replica replication standby",
        "index indices",
        "kubernetes kube k8s 쿠버네티스",
        "docker compose 도커",
        "db database",
        "postgres postgresql",
        "mongodb mongo",
        "mysql mariadb",
        "elasticsearch opensearch",
    )
]
_ALIKE = {word: group for group in _SYNONYMS for word in group}
_MISLEADING = re.compile(
    r"(?i)\b(?:(scal(?:e[ds]?|ing))[ -]down|(docker)[ _-]hosts?|node[ .]?js)\b"
    r"|\bdocker(?=[ _-](?:hub|image|registr))"
)
_BY_A_NUMBER = re.compile(r"(?<=[a-z]{2})(?=\d)|(?<=\d)(?=[A-Z])")
_RIVALS = [words_sought("node pod"), words_sought("cpu memory disk")]
_PLATFORMS = words_sought("kubernetes docker")

PADDING = words_sought(
    "kube kubernetes node host pod container prod production staging critical warning"
    " high too many p95 p99 http almost out up will soon usage back off"
)
"""An alert's name has these, where a heading may not."""

PRODUCTS = {
    **dict.fromkeys(("postgres", "postgresql", "mysql", "mariadb", "mongodb", "mongo"), "db"),
    **dict.fromkeys(("cassandra", "clickhouse"), "db"),
    **dict.fromkeys(("kafka", "rabbitmq", "nats"), "broker"),
    **dict.fromkeys(("elasticsearch", "opensearch"), "search"),
    "redis": "cache",
}
"""Each with what else its service may be called. A runbook on one is not for a fault in another."""
_PRODUCTS = words_sought(" ".join(PRODUCTS))


def spaced(name: str) -> str:
    """`Http 5xx Rate` for `Http5xxRate`."""
    return parted(_BY_A_NUMBER.sub(" ", name.replace("_", " ")))


def as_meant(text: str) -> set[str]:
    """Its terms, but `scaling down` is no outage, `Node.js` no node, and `Docker Hub` no platform."""
    return terms_in(_MISLEADING.sub(r"\1\2", text))


def holds(terms: set[str], word: Word) -> bool:
    """That word, or one that means the same."""
    return any(each <= terms for each in _ALIKE.get(word, [word]))


def are_rivals(section: set[str], fault: set[str]) -> bool:
    """One is on a node and the other on a pod, say, or one on Docker and the other on Kubernetes."""

    def among(rivals: list[Word], terms: set[str]) -> set[Word]:
        return {word for word in rivals if holds(terms, word)}

    # `ConsumerLag` on a pod may want Kafka's runbook. `RabbitmqConsumerLag` does not.
    systems = [*_PLATFORMS, *_PRODUCTS] if among(_PRODUCTS, fault) else _PLATFORMS
    named = ((among(rivals, section), among(rivals, fault)) for rivals in (*_RIVALS, systems))
    return any(one and other and not one & other for one, other in named)
