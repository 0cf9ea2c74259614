"""The systems that a team has named in its settings. One that is not named is never contacted."""

from collections.abc import Mapping

from agents.data import Data
from agents.errors import Mistake, Refused, SettingsError, did_you_mean
from agents.ops.system import Connection, System
from agents.requests import Access


class Fleet:
    def __init__(self, named: Mapping[str, tuple[System, Data]]) -> None:
        self._kinds = {name: system for name, (system, _) in named.items()}
        self._connections: dict[str, Connection] = {}
        for name, (system, settings) in named.items():
            try:
                self._connections[name] = system.connect(name, settings)
            except SettingsError as error:
                raise SettingsError(f"systems.{name}.{error}") from error

    def kind_of(self, name: str) -> System | None:
        return self._kinds.get(name)

    def reachable(self, system: System, access: Access) -> list[str]:
        return [name for name, kind in self._kinds.items() if kind is system and access.allows_system(name)]

    def connection(self, name: str) -> Connection:
        if name not in self._connections:
            raise Refused(f"{name} is no longer in the settings.")
        return self._connections[name]

    def choose(self, system: System, name: str, access: Access) -> Connection:
        """The named system of this kind, or the only one in reach."""
        names = self.reachable(system, access)
        if system not in self._kinds.values():
            raise Refused(
                f"{system.title} is not set up. An admin can add it under `systems` in handrail.yml."
            )
        if not names or (name in self._kinds and not access.allows_system(name)):
            raise Refused(
                f"{name or system.title} cannot be reached from here. "
                "Ask in a channel that has it, or have an admin add it to this channel's `access`."
            )
        if name and name not in names:
            raise Mistake(f"There is no {system.title} system named {name}. {did_you_mean(name, names)}")
        if not name and len(names) > 1:
            raise Mistake(f"Say which system: {' or '.join(f'`on {name}`' for name in names)}.")
        return self._connections[name or names[0]]

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()
