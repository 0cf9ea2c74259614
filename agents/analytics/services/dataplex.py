"""Dataplex's search by meaning, narrowed to the tables that may be read."""

import re
from dataclasses import dataclass

from agents.analytics.catalog import Catalog, TableSchema, wildcard_of
from agents.analytics.services.api import GoogleApi, Method
from agents.analytics.services.search import MAX_MATCHES, Match, matching_columns

_SEARCH = Method(
    title="Dataplex",
    host="dataplex.googleapis.com",
    verb="searchEntries",
    role="roles/dataplex.catalogViewer",
)
_TABLE = re.compile(r"projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)$")


@dataclass(frozen=True)
class Dataplex:
    api: GoogleApi
    time_limit: float = 20

    async def search(self, prompt: str, catalog: Catalog) -> list[Match]:
        # Words alone, in lower case, cannot be read as the search's own operators.
        words = " ".join(re.findall(r"\w+", prompt[:500].lower()))
        if not words or not catalog.tables:
            return []
        projects = " OR ".join(sorted({f'projectid="{table.project}"' for table in catalog.tables}))
        query = {
            "query": f"({words}) AND ({projects}) AND system=BIGQUERY",
            "pageSize": "100",  # most may be of datasets that are not ours
            "semanticSearch": "true",
        }
        reply = await self.api.post(_SEARCH, query=query, seconds=self.time_limit)
        matches: dict[str, Match] = {}
        try:
            for result in reply.get("results", ()):
                source = result.get("dataplexEntry", {}).get("entrySource", {})
                if table := _table(source.get("resource") or result.get("linkedResource", ""), catalog):
                    description = source.get("description") or table.description
                    matches.setdefault(
                        table.name, Match(table.name, description, matching_columns(prompt, table))
                    )
        except (AttributeError, TypeError):
            raise _SEARCH.unreadable() from None
        return list(matches.values())[:MAX_MATCHES]


def _table(resource: str, catalog: Catalog) -> TableSchema | None:
    if not (found := _TABLE.search(resource)):
        return None
    project, dataset, name = found.groups()
    # A sharded table's entry is named for one of its shards, or for their prefix.
    names = (name, wildcard_of(name), f"{name}*")
    return next(filter(None, (catalog.find(f"{project}.{dataset}.{one}") for one in names if one)), None)
