"""How a tool is declared. No tool writes: it reads, or it returns a plan.

A tool is an async function. Its first parameter is what it works on (a cluster, a warehouse) and is
supplied by Handrail. The model sees the other parameters and the docstring.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, ParamSpec, TypeVar

from pydantic import JsonValue

from agents.data import Data
from agents.plans import Plan, Risk
from agents.updates import Sources, Table, Text

P = ParamSpec("P")
R = TypeVar("R")


class Evidence(Data, frozen=True):
    """What a read returns."""

    summary: str
    """Ends the step's line in the thread: `5 rows · 0.4 s`."""
    shown: Table | Text | Sources | None = None
    """Goes to the person untouched by a model, which gets a shortened copy."""
    facts: dict[str, JsonValue] = {}
    """For the model alone."""
    warning: str = ""
    """Why the result is probably of no use. A model is asked to try again."""


@dataclass(frozen=True)
class Tool(Generic[P, R]):
    function: Callable[P, Awaitable[R]]
    effect: Literal["read"] | Risk
    label: str
    """Starts the step's line in the thread: `Query`."""
    audited: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Awaitable[R]:
        return self.function(*args, **kwargs)


AnyTool = Tool[..., Any]


def read(
    label: str, *, audited: bool = False
) -> Callable[[Callable[P, Awaitable[Evidence]]], Tool[P, Evidence]]:
    """Changes nothing. Each call of an `audited` tool goes in the audit log."""
    return lambda function: Tool(function, "read", label, audited)


def confirm(label: str) -> Callable[[Callable[P, Awaitable[Plan]]], Tool[P, Plan]]:
    """Plans a change. The plan may raise its own risk, as scaling down does."""
    return lambda function: Tool(function, "confirm", label)


def destructive(label: str) -> Callable[[Callable[P, Awaitable[Plan]]], Tool[P, Plan]]:
    """Plans a change that can take something away."""
    return lambda function: Tool(function, "destructive", label)
