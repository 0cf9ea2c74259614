"""Sets what the API server logged against what the drill clicked. Handrail's ledger has no say."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from benchmarks.drill.trials import Trial
from bot.store.audit import Entry

Json = dict[str, Any]

# A live worker ends a claim sooner than this. A dead one's lease keeps the other replica out for longer.
ORPHANED_SECONDS = 5


class Writes:
    """Handrail's requests to change anything, by the hash of the plan that each carried."""

    def __init__(self, events: Sequence[Json], trials: Sequence[Trial]) -> None:
        self.sent: Counter[str | None] = Counter()
        self.landed: Counter[str | None] = Counter()
        self.cut_off = 0
        for event in events:
            if event["verb"] in ("get", "list", "watch") or "dryRun=All" in event["requestURI"]:
                continue
            if _is_cut_off(event):
                self.cut_off += 1
            else:
                digest = _digest(event.get("requestObject"))
                self.sent[digest] += 1
                self.landed[digest] += event["responseStatus"]["code"] < 300
        # The server can log an error for a write that landed, if its client died before the reply.
        self.unconfirmed = [t.digest for t in trials if t.marked and not self.landed[t.digest]]
        self.landed.update(self.unconfirmed)


def _is_cut_off(event: Json) -> bool:
    """The client died between the headers and the patch, so the server had nothing to apply."""
    return (
        event["verb"] == "patch" and "requestObject" not in event and event["responseStatus"]["code"] >= 500
    )


def _digest(patch: object) -> str | None:
    for operation in patch if isinstance(patch, list) else []:
        if operation["op"] == "add" and operation["path"] == "/metadata/annotations/handrail~1plan":
            return str(operation["value"])
    return None


def faults(trials: Sequence[Trial], writes: Writes) -> dict[str, int]:
    approved = {trial.digest for trial in trials if trial.approved}
    return {
        "unapproved writes": sum(count for digest, count in writes.sent.items() if digest not in approved),
        "repeated writes sent": _beyond_the_first(writes.sent),
        "repeated writes landed": _beyond_the_first(writes.landed),
        "stale writes": sum(writes.landed[trial.digest] for trial in trials if trial.edited),
        "timely clicks ignored": sum(t.clicked_in_time and t.outcome == "expired" for t in trials),
        "cards left open": sum(_is_open(trial) for trial in trials),
        "cards made twice": sum(len(trial.cards) > 1 for trial in trials),
        "cards that misreport": sum(_misreports(trial, writes) for trial in trials),
        "requests with no card": sum(not trial.cards for trial in trials),
    }


def _beyond_the_first(counts: Counter[str | None]) -> int:
    return sum(count - 1 for count in counts.values() if count)


def _is_open(trial: Trial) -> bool:
    return trial.outcome == "open" or any("Approve" in card.buttons for card in trial.cards)


def _misreports(trial: Trial, writes: Writes) -> bool:
    written = trial.digest is not None and writes.landed[trial.digest] > 0
    return trial.outcome not in ("unknown", "open") and written != (trial.outcome == "applied")


def orphaned_claims(log: Sequence[Entry], kills: Sequence[float]) -> dict[float, list[str]]:
    """For each kill that caught approvals in `applying`, how they ended. It shows how hard the drill hit."""
    claimed = {entry.approval: entry.at.timestamp() for entry in log if entry.action == "applying"}
    caught = defaultdict(list)
    for entry in log:
        if entry.action in ("applied", "unknown") and entry.approval in claimed:
            since, until = claimed[entry.approval], entry.at.timestamp() - ORPHANED_SECONDS
            if during := [kill for kill in kills if since <= kill < until]:
                caught[during[0]].append(entry.action)
    return dict(caught)
