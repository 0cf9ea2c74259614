"""The systems that a team has named in its settings. One that is not named is never contacted."""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from agents.data import Data
from agents.errors import Refused, SettingsError, WhichOne, no_such
from agents.ops.http import HttpSettings
from agents.ops.link import Link
from agents.ops.system import Changeable, System
from agents.requests import Access


class Named(NamedTuple):
    system: System
    settings: Data
    time_limit: timedelta = timedelta(seconds=10)


class Fleet:
    def __init__(self, named: Mapping[str, Named]) -> None:
        self._links: dict[str, Link] = {}
        for name, (system, settings, time_limit) in named.items():
            try:
                self._links[name] = Link(
                    name, system, system.connect(name, settings), time_limit, _host(settings)
                )
            except SettingsError as error:
                raise SettingsError(f"systems.{name}.{error}") from error

    def kind_of(self, name: str) -> System | None:
        return self._links[name].system if name in self._links else None

    def within(self, access: Access) -> list[Link]:
        return [link for link in self._links.values() if access.allows_system(link.name)]

    def reachable(self, system: System, access: Access) -> list[str]:
        return [link.name for link in self.within(access) if link.system is system]

    def changeable(self, name: str) -> Changeable:
        """Outside its link's limits: an approved change is sent once, whatever reads have met."""
        if name not in self._links or not isinstance(connection := self._links[name].connection, Changeable):
            raise Refused(f"{name} is no longer in the settings.")
        return connection

    def choose(self, system: System, name: str, access: Access) -> Link:
        """The named system of this kind, or the only one in reach."""
        names = self.reachable(system, access)
        if not self.reachable(system, Access()):
            raise Refused(
                f"{system.title} is not set up. An admin can add it under `systems` in handrail.yml."
            )
        if not names or (name in self._links and not access.allows_system(name)):
            raise _out_of_reach(name or system.title)
        if name and name not in names:
            raise no_such(f"{system.title} system named", name, names)
        if not name and len(names) > 1:
            places = [f"on {name}" for name in names]
            raise WhichOne(f"Say which system: {' or '.join(f'`{place}`' for place in places)}.", "", places)
        return self._links[name or names[0]]

    async def close(self) -> None:
        for link in self._links.values():
            await link.connection.close()


def require_in_reach(name: str, access: Access) -> None:
    """An MCP server or a peer counts as a system: a narrowed place reaches only those that it lists."""
    if not access.allows_system(name):
        raise _out_of_reach(name)


def _out_of_reach(name: str) -> Refused:
    return Refused(
        f"{name} cannot be reached from here. "
        "Ask in a channel that has it, or have an admin add it to this channel's `access`."
    )


def _host(settings: Data) -> str:
    """As an alert would name it. Prometheus's own machine need not be Handrail's."""
    host = urlsplit(settings.url).hostname if isinstance(settings, HttpSettings) else None
    return "" if host in (None, "localhost", "127.0.0.1", "::1") else str(host)
