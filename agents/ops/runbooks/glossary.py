"""What a search of runbooks knows about the words of operations."""

import re

from agents.ops.terms import Word, parted, spellings, terms_in, words_sought

_ALIKE = [
    words_sought(words)
    for words in (
        "node host machine vm 노드",
        "pod container 파드 컨테이너",
        "memory oom ram 메모리",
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
        "postgres postgresql",
        "elasticsearch opensearch",
    )
]
_NOT_AN_OUTAGE = re.compile(r"(?i)\b(scal(?:e[ds]?|ing))[ -]down\b")
_BY_A_NUMBER = re.compile(r"(?<=[a-z]{2})(?=\d)|(?<=\d)(?=[A-Z])")
_RIVALS = [words_sought("node pod"), words_sought("cpu memory disk")]

PADDING = words_sought(
    "kube kubernetes node host pod container prod production staging critical warning"
    " high too many p95 p99 http almost out up will soon usage back off"
)
"""An alert's name has these, where a heading may not."""

PRODUCTS = (
    *("kafka", "rabbitmq", "elasticsearch", "opensearch"),
    *("postgres", "postgresql", "mysql", "mongodb", "redis", "etcd"),
)
"""A runbook on one of these is not for a fault in another, even if triage has not seen it run."""


def spaced(name: str) -> str:
    """`Http 5xx Rate` for `Http5xxRate`."""
    return parted(_BY_A_NUMBER.sub(" ", name.replace("_", " ")))


def found_by(text: str) -> set[str]:
    """Its terms, and those of each word that means the same."""
    terms = terms_in("\n".join(spellings(_NOT_AN_OUTAGE.sub(r"\1", text))))
    alike = (group for group in _ALIKE if any(word <= terms for word in group))
    return terms.union(*(word for group in alike for word in group))


def are_rivals(some: set[str], others: set[str]) -> bool:
    """One is on a node and the other on a pod, or one on memory and the other on a disk."""

    def among(rivals: list[Word], terms: set[str]) -> set[Word]:
        return {word for word in rivals if word <= terms}

    named = ((among(rivals, some), among(rivals, others)) for rivals in _RIVALS)
    return any(one and other and not one & other for one, other in named)
