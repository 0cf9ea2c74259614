"""What the simulated cluster holds. A story changes it as it goes."""

import zlib
from dataclasses import dataclass, field


@dataclass
class Partition:
    replicas: list[int]
    end: int = 0
    """The offset of the next message."""
    behind: set[int] = field(default_factory=set)
    """Replicas that are up, but out of sync."""


@dataclass
class Group:
    members: int = 1
    rebalancing: bool = False
    committed: dict[tuple[str, int], int] = field(default_factory=dict)
    protocol: str = "consumer"
    """Empty when its consumers choose their own partitions, and so never join."""
    error: int = 0
    """The error code that its coordinator answers with."""

    @property
    def state(self) -> str:
        return "PreparingRebalance" if self.rebalancing else "Stable" if self.members else "Empty"


class State:
    def __init__(self, brokers: int = 3) -> None:
        self.ports = dict.fromkeys(range(1, brokers + 1), 0)
        """By broker id."""
        self.down: set[int] = set()
        """Brokers that have left the cluster."""
        self.topics: dict[str, list[Partition]] = {}
        self.groups: dict[str, Group] = {}
        self.list_groups_error = 0

    def add_topic(self, name: str, partitions: int = 3, replicas: int = 3, messages: int = 0) -> None:
        ids = list(self.ports)
        self.topics[name] = [
            Partition([ids[(index + step) % len(ids)] for step in range(min(replicas, len(ids)))], end)
            for index, end in enumerate(_shares(messages, partitions))
        ]

    def produce(self, topic: str, messages: int) -> None:
        partitions = self.topics[topic]
        for partition, share in zip(partitions, _shares(messages, len(partitions)), strict=True):
            partition.end += share

    def consume(self, group: str, topic: str, *, lag: int = 0, members: int = 1) -> Group:
        """Puts a group, new or not, `lag` messages behind. A topic too short for that grows."""
        found = self.groups.setdefault(group, Group())
        found.members = members
        partitions = self.topics[topic]
        for index, share in enumerate(_shares(lag, len(partitions))):
            partitions[index].end = max(partitions[index].end, share)
            found.committed[topic, index] = partitions[index].end - share
        return found

    @property
    def up(self) -> list[int]:
        return [broker for broker in self.ports if broker not in self.down]

    def in_sync(self, partition: Partition) -> list[int]:
        return [each for each in partition.replicas if each not in self.down | partition.behind]

    def leader(self, partition: Partition) -> int:
        return next(iter(self.in_sync(partition)), -1)

    def coordinator(self, group: str) -> int:
        return self.up[zlib.crc32(group.encode()) % len(self.up)]


def _shares(total: int, among: int) -> list[int]:
    return [total // among + (index < total % among) for index in range(among)]
