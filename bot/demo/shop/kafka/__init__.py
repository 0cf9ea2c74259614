"""A simulated Kafka cluster that speaks enough of the wire protocol for the real admin client."""

from bot.demo.shop.kafka.server import SimulatedKafka
from bot.demo.shop.kafka.state import Group, Partition

__all__ = ["Group", "Partition", "SimulatedKafka"]
