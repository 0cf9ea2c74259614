"""What one read saw of a cluster."""

from agents.data import Data


class Partition(Data, frozen=True):
    index: int
    leader: int
    replicas: tuple[int, ...]
    in_sync: tuple[int, ...]

    @property
    def offline(self) -> bool:
        return self.leader < 0

    @property
    def under_replicated(self) -> bool:
        return not self.offline and len(self.in_sync) < len(self.replicas)

    @property
    def status(self) -> str:
        return "offline" if self.offline else "under-replicated" if self.under_replicated else "healthy"


class Topic(Data, frozen=True):
    name: str
    partitions: tuple[Partition, ...]
    error: str

    @property
    def offline(self) -> int:
        return sum(each.offline for each in self.partitions)

    @property
    def under_replicated(self) -> int:
        return sum(each.under_replicated for each in self.partitions)


class Position(Data, frozen=True):
    """Where a group stands in one partition."""

    topic: str
    partition: int
    committed: int | None
    end: int | None
    owner: str
    """The client id of the member that reads it."""

    @property
    def lag(self) -> int | None:
        return None if self.committed is None or self.end is None else max(0, self.end - self.committed)


class Group(Data, frozen=True):
    name: str
    error: str
    """Kafka's name for why its offsets could not be read."""
    positions: tuple[Position, ...]
    state: str = "UNKNOWN"
    members: int | None = None
    self_assigned: bool = False
    """Its consumers choose their own partitions, as Flink's do, so it has no members even while they run."""

    @property
    def missing(self) -> bool:
        """Kafka answers for any name, whether or not there is such a group."""
        return not (self.error or self.positions or self.members) and self.state in ("DEAD", "UNKNOWN")

    @property
    def lag(self) -> int | None:
        """Over the partitions where it is known. With none, zero would look healthy."""
        known = [lag for each in self.positions if (lag := each.lag) is not None]
        return sum(known) if known else None

    @property
    def gap(self) -> str:
        """Why the lag may be more than is known."""
        if self.error:
            return in_words(self.error)
        if self.missing:
            return "no such group"
        unread = sum(each.committed is not None and each.end is None for each in self.positions)
        return f"{unread:,} of {len(self.positions):,} partitions not read" if unread else ""

    @property
    def lag_in_words(self) -> str:
        if self.lag is None:
            return f"lag unknown ({self.gap or 'nothing committed'})"
        return f"lag at least {self.lag:,} ({self.gap})" if self.gap else f"lag {self.lag:,}"

    @property
    def deserted(self) -> bool:
        return self.state == "EMPTY" and not self.self_assigned

    @property
    def rebalancing(self) -> bool:
        return self.state.endswith("REBALANCING")

    @property
    def status(self) -> str:
        if self.state == "EMPTY":
            return "no members" if self.deserted else "self-assigned"
        return "rebalancing" if self.rebalancing else self.state.lower()

    @property
    def topics(self) -> list[str]:
        return sorted({each.topic for each in self.positions})

    def on(self, topic: str) -> "Group":
        return self.model_copy(update={"positions": tuple(p for p in self.positions if p.topic == topic)})


class Snapshot(Data, frozen=True):
    brokers: tuple[int, ...]
    topics: tuple[Topic, ...]
    groups: tuple[Group, ...] = ()
    group_names: tuple[str, ...] = ()
    """Those listed or watched, whether or not they were read."""
    listing_error: str = "THE_CLIENT_STOPPED"
    """Kafka's name for why there may be more groups. It is empty only once they have all been listed."""

    @property
    def absent_brokers(self) -> list[int]:
        """A broker that is down is known only by the replicas that it holds."""
        holders = {broker for topic in self.topics for each in topic.partitions for broker in each.replicas}
        return sorted(holders - set(self.brokers))


def in_words(error: str) -> str:
    """`GROUP_AUTHORIZATION_FAILED` reads `group authorization failed`."""
    return error.replace("_", " ").strip().lower()
