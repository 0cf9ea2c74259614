"""What the guard makes of a query, as data. Nothing is run."""

import logging
from typing import Literal

from agents.analytics.catalog import Catalog
from agents.analytics.sql.guard import check
from agents.data import Data
from agents.errors import Mistake, Refused

log = logging.getLogger(__name__)


class Verdict(Data, frozen=True):
    verdict: Literal["ok", "repaired", "invalid", "refused"]
    sql: str
    """What would run. If nothing would, the text as it came."""
    notes: tuple[str, ...] = ()


def verdict(sql: str, catalog: Catalog | None) -> Verdict:
    """Never raises. With no catalog, neither tables nor columns are checked."""
    try:
        query = check(sql, catalog)
    except Mistake as error:
        return Verdict(verdict="invalid", sql=sql, notes=(str(error),))
    except Refused as error:
        return Verdict(verdict="refused", sql=sql, notes=(str(error),))
    except Exception:
        log.exception("The guard failed on a query")
        return Verdict(verdict="refused", sql=sql, notes=("The query could not be checked. Simplify it.",))
    if query.repairs:
        return Verdict(verdict="repaired", sql=query.sql, notes=query.repairs)
    if query.sql not in (sql, sql.strip()):
        return Verdict(verdict="repaired", sql=query.sql, notes=("a Markdown fence is not SQL",))
    return Verdict(verdict="ok", sql=sql)
