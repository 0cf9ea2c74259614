"""Reads the fault drill's threads as their people would. Handrail's own records have no say."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from benchmarks.drill.traffic import Request
from bot.demo.workspace import Message, Workspace


def _what_it_is(message: Message, request: Request) -> str | None:
    """How the message answers the request, if it does."""
    text = message.readable
    if f"ANSWER{request.number} " in text:
        return "answer"
    if f"app-{request.number}-x" in text and "Asked by" in text:
        return "card"
    if request.id in text and "aside" in text:
        return "set aside"
    if any(label == "Retry" and button["value"] == request.id for label, button in message.actions()):
        return "failure"
    if request.kind == "silent system" and re.search(r"(?im)^(?![✓✗…↻]).*prometheus", text):
        return "failure"
    return None


def _is_spinning(message: Message) -> bool:
    return "Stop" in message.buttons or bool(re.search(r"(?m)^…", message.readable))


class Count:
    def __init__(self, slack: Workspace, requests: Sequence[Request], mid_send: Sequence[str]) -> None:
        self._slack, self._mid_send = slack, mid_send
        self._acked = [request for request in requests if request.acked_at]
        self._threads: defaultdict[str, list[Request]] = defaultdict(list)
        for request in self._acked:
            self._threads[request.message.channel].append(request)
        self._posts = [m for m in slack.history.messages.values() if m.from_bot and not m.only_for]
        self._replies: dict[Request, list[tuple[str, str]]] = {request: [] for request in self._acked}
        for message in self._posts:
            for request in self._threads[message.channel]:
                if what := _what_it_is(message, request):
                    self._replies[request].append((message.ts, what))

    @property
    def outcomes(self) -> Counter[str]:
        return Counter(
            f"{r.kind} → {found[0][1] if found else 'nothing'}" for r, found in self._replies.items()
        )

    @property
    def progress_messages(self) -> int:
        return sum(any("…" in version for version in message.versions) for message in self._posts)

    @property
    def counted_apart(self) -> int:
        """Second copies of a post that had begun when its worker was frozen."""
        twice = [r for r, found in self._replies.items() if len(found) > 1 and self._was_mid_send(r)]
        return len(twice) + sum(map(self._is_late_frame, filter(_is_spinning, self._posts)))

    def faults(self) -> dict[str, int]:
        twice = [r for r, found in self._replies.items() if len(found) > 1 and not self._was_mid_send(r)]
        aside = [r for r, found in self._replies.items() if any(what == "set aside" for _, what in found)]
        spinning = [each for each in self._posts if _is_spinning(each) and not self._is_late_frame(each)]
        return {
            "acknowledged, unanswered": sum(not found for found in self._replies.values()),
            "answered twice": sum(request.kind != "card" for request in twice),
            "cards made twice": sum(request.kind == "card" for request in twice),
            "out of order": sum(map(self._out_of_order, self._threads.values())),
            "progress left spinning": len(spinning),
            "status lines left": len(self._slack.statuses.lines),
            "innocents set aside": sum(request.kind != "poison" for request in aside),
            "poison not set aside": sum(r.kind == "poison" and r not in aside for r in self._acked),
        }

    def _out_of_order(self, thread: Sequence[Request]) -> int:
        times = [self._replies[request][0][0] for request in thread if self._replies[request]]
        return sum(later < earlier for earlier, later in pairwise(times))

    def _was_mid_send(self, request: Request) -> bool:
        return any(f":answer:{request.id}:" in key for key in self._mid_send)

    def _is_late_frame(self, message: Message) -> bool:
        ids = [key.partition(":progress:")[2] for key in self._mid_send if ":progress:" in key]
        return len(message.versions) == 1 and any(each in json.dumps(message.blocks) for each in ids)
