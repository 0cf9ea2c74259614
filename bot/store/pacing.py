"""What every replica knows of Slack's rate limits, which they all share."""

from redis.asyncio import Redis


class Pacing:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
