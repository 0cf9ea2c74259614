"""What a job is told besides its SQL: its limits, labels, parameters and how to read short names."""

import re
from collections.abc import Mapping
from datetime import date

from google.cloud import bigquery
from sqlglot import exp

from agents.analytics.catalog import Catalog, TableSchema
from agents.analytics.parameters import Scalar, Value
from agents.analytics.sql.guard import Query, check
from agents.analytics.sql.scope import find_table, names_a_cte
from agents.analytics.warehouse import Terms
from agents.analytics.warehouse.bigquery.settings import MIN_BYTES, BigQuerySettings
from agents.errors import Mistake

_TYPES: dict[type[Scalar], str] = {bool: "BOOL", int: "INT64", float: "FLOAT64", date: "DATE", str: "STRING"}


def configure(
    query: Query, parameters: Mapping[str, Value], terms: Terms, settings: BigQuerySettings
) -> bigquery.QueryJobConfig:
    """May parse the query: keep this off the event loop."""
    asked = settings.max_bytes if terms.max_bytes is None else terms.max_bytes
    config = bigquery.QueryJobConfig(
        use_legacy_sql=False,
        maximum_bytes_billed=max(MIN_BYTES, min(asked, settings.max_bytes)),
        # Best effort, but all that stops the job if this process dies. Our own limit comes first.
        job_timeout_ms=round(1000 * (settings.time_limit_seconds + 5)),
        labels=_labels({**terms.labels, "app": "handrail"}),
        query_parameters=[_parameter(name, value) for name, value in parameters.items()],
    )
    without_project = _written_without_project(query)
    if len({table.project for table in without_project}) > 1:
        names = ", ".join(sorted({f"`{table.project}.{table.name}`" for table in without_project}))
        raise Mistake(f"These tables lie in different places, so write their names in full: {names}.")
    # Only this property gives `dataset.table` another project than the job's.
    if without_project and (project := without_project[0].project) != settings.project:
        config.connection_properties = [bigquery.ConnectionProperty("dataset_project_id", project)]
    return config


def _written_without_project(query: Query) -> list[TableSchema]:
    """The SQL goes out as it is, so the default project must lead to the tables that the guard judged."""
    if len({table.project for table in query.tables}) <= 1:
        return list(query.tables)
    judged = Catalog(tables=query.tables)
    written = [
        ".".join(part.name for part in node.parts)
        for node in check(query.sql, None).tree.find_all(exp.Table)
        if not names_a_cte(node)
    ]
    return [table for name in written if name.count(".") < 2 and (table := find_table(judged, name))]


def _labels(labels: Mapping[str, str]) -> dict[str, str]:
    def allowed(text: str) -> str:
        return re.sub(r"[^a-z0-9_-]", "_", text.lower())[:63]

    return {
        allowed(key if re.match("[A-Za-z]", key) else f"x{key}"): allowed(value)
        for key, value in labels.items()
    }


def _parameter(name: str, value: Value) -> bigquery.ScalarQueryParameter | bigquery.ArrayQueryParameter:
    if isinstance(value, list):
        return bigquery.ArrayQueryParameter(name, _type(name, value), value)
    return bigquery.ScalarQueryParameter(name, _type(name, [value]), value)


def _type(name: str, values: list[Scalar]) -> str:
    types = {_TYPES[type(value)] for value in values if value is not None}
    if types == {"INT64", "FLOAT64"}:
        return "FLOAT64"
    if len(types) > 1:
        raise Mistake(f"`{name}` mixes {' and '.join(sorted(types))}. Give a list of one type.")
    return types.pop() if types else "STRING"
