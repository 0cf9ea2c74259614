"""One named cluster. Each read runs the probe, so nothing stays connected between reads."""

import asyncio
import contextlib
import json
import logging
import sys
from asyncio.subprocess import PIPE
from pathlib import Path

from agents.errors import HandrailError, Refused, Unavailable
from agents.ops.systems.kafka.settings import KafkaSettings, client_config, require_readable_files
from agents.ops.systems.kafka.snapshot import Snapshot

log = logging.getLogger(__name__)

# The first that librdkafka's log holds is the cause. Its own words name addresses, so they are not shown.
_CAUSES: tuple[tuple[str, type[HandrailError], str], ...] = (
    ("Unsupported SASL mechanism", Refused, "does not offer this way to sign in. Check `sasl_mechanism`"),
    ("not valid in current SASL state", Refused, "takes no password here. Check `username` and `brokers`"),
    ("SASL authentication error", Refused, "does not accept Handrail's `username` and `password`"),
    ("certificate verify failed", Refused, "has a certificate that is not trusted. Check `ca_file`"),
    ("SSL alert number", Refused, "turned down the TLS handshake. Check `cert_file` and `key_file`"),
    ("Failed to create admin client", Refused, "cannot be read with these settings. Check the TLS files"),
    ("Protocol parse failure", Refused, "gave an answer that the Kafka client cannot read"),
    ("in state SSL_HANDSHAKE", Unavailable, "hung up on TLS. If its brokers are up, check `tls`"),
    ("in state APIVERSION_QUERY", Unavailable, "hung up at once. If it is up, check `tls` and `cert_file`"),
    ("in state UP", Unavailable, "hung up on the first request. It may need `username` and `password`"),
    ("Failed to resolve", Unavailable, "has a broker whose name does not resolve. Check `brokers`"),
    ("", Unavailable, "has no broker that can be reached. If they are up, check `brokers`"),
)


class Cluster:
    def __init__(self, name: str, settings: KafkaSettings) -> None:
        require_readable_files(settings)
        self.name, self.settings = name, settings

    async def close(self) -> None:
        """Nothing is held open."""

    async def layout(self) -> Snapshot:
        """Brokers and topics alone."""
        return await self._read(None)

    async def with_groups(self, name: str = "") -> Snapshot:
        """A name leaves out the groups that it cannot concern."""
        return await self._read({"watched": list(dict.fromkeys(self.settings.groups)), "name": name})

    async def _read(self, consumers: dict[str, object] | None) -> Snapshot:
        output = await _run_probe({"config": client_config(self.settings), "consumers": consumers})
        return await asyncio.to_thread(self._parse, output)

    def _parse(self, output: bytes) -> Snapshot:
        """What the probe had written before a crash still counts."""
        *whole_lines, _ = output.split(b"\n")
        parts = {key: value for line in whole_lines for key, value in json.loads(line).items()}
        if not parts:
            raise Unavailable(f"The Kafka client stopped before {self.name} had answered.")
        if "failure" in parts:
            error, cause = next((error, cause) for sign, error, cause in _CAUSES if sign in parts["failure"])
            raise error(f"{self.name} {cause}. An admin finds its settings under `systems` in handrail.yml.")
        return Snapshot.model_validate(parts)


async def _run_probe(request: dict[str, object]) -> bytes:
    # -P keeps the probe's neighbours from shadowing other modules. Only stdin sees the password.
    command = (sys.executable, "-P", Path(__file__).with_name("probe.py"))
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    try:
        output, complaint = await process.communicate(json.dumps(request).encode())
        if process.returncode:
            last_words = complaint[-1000:].decode(errors="replace")
            log.warning("The Kafka client ended with status %s. %s", process.returncode, last_words)
        return output
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
