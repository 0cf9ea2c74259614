"""Signs in a log that the fault lies in something else, which no restart will mend."""

import re
from collections.abc import Sequence

from agents.ops.findings import Service

_UNREACHABLE = re.compile(
    r"(?i)connection refused|no such host|no route to host|(?:network|host) is unreachable|i/o timeout"
    r"|\bE(?:CONNREFUSED|NOTFOUND|TIMEDOUT|HOSTUNREACH|AI_AGAIN)\b|unknownhost|name or service not known"
    r"|name resolution|could not (?:resolve|translate) host|(?:could not|cannot|can't|unable to|failed to)"
    r" (?:connect|reach)|connect(?:ion)? ?time(?:d )?out"
    r"|time(?:d )?out (?:\w+ ){0,3}(?:connecting|calling)|(?:request|call|connection) to \S+ timed out"
    r"|(?:https?://|upstream|dial ).{0,200}(?:time(?:d )?out|deadline exceeded)"
    r"|time(?:d )?out.{0,80}[a-z]:\d{2,5}\b"
    r"|no healthy upstream|upstream connect error"  # behind a mesh, the connection itself never fails
    r"|connect call failed|communications link failure"
    r"|connection to .{1,200} (?:refused|could not be established)"
)
_RECOVERED = re.compile(r"(?i)(?<!not )\b(?:re)?connected\b|connection (?:re-?)?established")
_ITSELF = re.compile(r"localhost|127\.0\.0\.1|\b0\.0\.0\.0\b|(?<![\w:])::1\b|local MySQL server")
_PROBE = re.compile(r"failed probes? in a row: |probe (?:failed|errored): ")
# A host, a name that was looked up, or an answer from the container, which the probe has therefore reached.
_BEYOND = re.compile(
    r"(?i)\d+(?:\.\d+){3}|[a-z][\w.-]*:\d{2,5}\b|\bport[ =]\d|://|server on '|upstream"
    r"|resol[vu]|translate host|no such host|unknownhost|not known|ENOTFOUND|EAI_AGAIN"
    r'|\{ ?"|\b50[0-4]\b'
)
_ADDRESS = re.compile(
    r"([\w.-]+):(\d{3,5}|80)\b"
    r"|(?:lookup |ENOTFOUND |//|HostException: |host(?: name)?[ =:\"']+|server (?:at \"|on '))([\w.-]+)"
)


def addresses_in(line: str) -> set[str]:
    """Hosts and ports."""
    return {part for parts in _ADDRESS.findall(line) for part in parts if part}


def services_in(line: str, namespace: str) -> set[Service]:
    """As a cluster's DNS reads them: `db` is in the caller's namespace, and `db.shop.svc` in shop."""
    return {Service(*[*address.split("."), namespace][:2]) for address in addresses_in(line)}


def since_recovery(log: Sequence[str]) -> Sequence[str]:
    mended = (n for n, line in enumerate(log, 1) if _RECOVERED.search(line) and not _UNREACHABLE.search(line))
    return log[max(mended, default=0) :]


def unreachable_in(lines: Sequence[str]) -> str:
    """The last line that shows a dependency to be out of reach, if one does."""
    return next((each for each in reversed(lines) if _UNREACHABLE.search(each) and not _is_local(each)), "")


def _is_local(line: str) -> bool:
    """A probe calls its own container, unless it shows otherwise."""
    return bool(_ITSELF.search(line) or (_PROBE.search(line) and not _BEYOND.search(line)))
