"""What answers are drawn from: the warehouse and the runbooks."""

import asyncio
from collections.abc import Mapping

from agents.analytics.library import Library
from agents.analytics.opening import open_warehouse, with_the_teams_own
from agents.analytics.sql.guard import check
from agents.errors import HandrailError, Mistake, SettingsError
from agents.ops.runbooks.folder import Runbooks
from agents.ops.shown import counted
from bot.cli.checks.report import SET_WRONG, Line, Lines
from bot.settings.schema import Settings

TABLES_TRIED = 3


async def warehouse(settings: Settings, environment: Mapping[str, str]) -> Lines:
    async with open_warehouse(settings.warehouse, environment) as library:
        datasets = sorted(library.catalog.datasets)
        source = "" if settings.warehouse else "the sample's "
        for line in await asyncio.gather(*(_dataset(library, name) for name in datasets)):
            yield line._replace(text=f"{source}dataset {line.text}")
        for topic, folder in (("Experts", None), ("Saved questions", settings.questions)):
            try:
                own = await asyncio.to_thread(with_the_teams_own, library, settings.experts, folder)
            except SettingsError as error:
                yield Line("✗", SET_WRONG, str(error), topic)
                return
        experts = counted(len(own.active_experts), "expert")
        yield Line("✓", f"{experts}, and {counted(len(own.questions), 'saved question')} in files")


async def _dataset(library: Library, dataset: str) -> Line:
    if not (tables := library.catalog.within([dataset]).tables):
        return Line(
            "⚠", f"{dataset} has no tables", "Take it out of warehouse.datasets, if it will have none."
        )
    size, objection = f"{dataset} has {counted(len(tables), 'table')}", ""
    # One table may demand a filter on its partitions, or be a broken view.
    for table in sorted(tables, key=lambda table: bool(table.partitioned_by))[:TABLES_TRIED]:
        try:
            query = check(f"SELECT * FROM `{table.project}.{table.name}`", library.catalog)
            await library.warehouse.dry_run(query, {})
        except Mistake as error:
            objection = str(error)
        except HandrailError as error:
            advice = "Handrail's account needs roles/bigquery.jobUser, and dataViewer on the dataset."
            return Line("✗", f"{size}, but a dry run failed", f"{error}\n{advice}")
        else:
            return Line("✓", f"{size}, and a dry run passes")
    return Line("⚠", f"{size}, but a dry run of a whole table was turned down", objection)


async def runbooks(settings: Settings) -> Lines:
    if not settings.runbooks:
        return
    books = Runbooks(settings.runbooks)
    await books.search("")
    for problem in books.problems:
        yield Line("⚠", "a file is not searched in full", f"{problem}.")
    if books.files:
        yield Line("✓", f"{counted(len(books.files), 'file')} read from {settings.runbooks}")
    else:
        yield Line("⚠", f"there is no Markdown file in {settings.runbooks}", "Name the folder that has them.")
