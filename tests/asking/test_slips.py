"""A slip is named for what it is, and what someone wrote is shown as they wrote it."""

import pytest

from agents.analytics.sql.guard import check
from agents.errors import Mistake
from agents.plugins.steering import NO_MODEL
from agents.updates import Table
from bot.slack.views.chart import heading
from bot.slack.views.result import chart_for
from bot.slack.views.written import as_written
from tests.sample import shared_sample
from tests.team import ADMIN, DATA


def error_of(sql):
    with pytest.raises(Mistake) as error:
        check(sql, shared_sample().catalog)
    return str(error.value)


@pytest.mark.parametrize(
    ("sql", "typo", "keyword"),
    [
        ("SELECT country FORM family.users", "FORM", "FROM"),
        ("select * frm family.userz", "frm", "FROM"),
        ("SELECT * FORM users WERE country = 'JP'", "FORM", "FROM"),
        ("SELECT DISTICT country FROM users", "DISTICT", "DISTINCT"),
        ("SELECT country FROM users GROPU BY country", "GROPU", "GROUP"),
        ("SELECT 1 orders FROM users WHERE country IS NUL", "NUL", "NULL"),
        ("SELECT country FROM users ORDERBY country", "ORDERBY", "ORDER BY"),
        ("WITH a AS (SELCT 1 AS x) SELECT * FROM a", "SELCT", "SELECT"),
    ],
)
def test_a_mistyped_keyword_is_pointed_at(sql, typo, keyword):
    where = f"line 1, column {sql.index(typo) + 1}"
    assert error_of(sql) == f"Syntax error at {where}, near `{typo}`. Did you mean {keyword}?"


@pytest.mark.parametrize("sql", ["SELECT form, orders x y FROM users", "SELECT orders FROM users"])
def test_a_name_that_only_looks_like_a_keyword_is_left_alone(sql):
    assert "Did you mean" not in error_of(sql)


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT contry FROM users", "`contry`. Did you mean `country`?"),
        ("SELECT geo.cty FROM app_events", "`cty` in `geo`. Did you mean `city`?"),
        ("SELECT zzz FROM (SELECT role, country FROM users)", "`zzz`. Choose from: `role`, `country`."),
    ],
)
def test_an_unknown_column_gets_the_nearest_or_else_all(sql, said):
    assert error_of(sql) == f"There is no column {said}"


async def test_with_no_model_a_typo_gets_its_mend_and_no_word_of_models(team):
    await team.start()
    for line in (
        "/sql select country form users",
        "/data SELEC * FROM family.users",
        "/sql select contry from users",
        "/data describe userz",
        "/sql select country, count(*) from users",
    ):
        thread = await team.command(line)
        await thread.shows("GROUP BY" if "count(" in line else "Did you mean")
        assert NO_MODEL not in thread.text
    for words in (
        "our best customers from last year",
        "our customers from users",
        "country region from users",
    ):
        await (await team.command(f"/sql select {words}")).shows(NO_MODEL)


@pytest.mark.parametrize(
    ("sql", "columns", "title"),
    [
        ("SELECT plan, COUNT(user_id) FROM t GROUP BY 1", ("plan", "f0_"), "COUNT(user_id) by plan"),
        ("SELECT UPPER(plan), SUM(n) FROM t GROUP BY 1", ("f0_", "f1_"), "SUM(n) by UPPER(plan)"),
        ("SELECT plan, MIN(n), MAX(n) FROM t GROUP BY 1", ("plan", "f0_", "f1_"), "MIN(n), MAX(n) by plan"),
        ("SELECT * FROM (SELECT plan, SUM(n) FROM t GROUP BY 1)", ("plan", "f0_"), "value by plan"),
        ("SELECT 'a' AS plan, 1 UNION ALL SELECT 'b', 3", ("plan", "f0_"), "value by plan"),
        ("what another service ran (", ("plan", "f0_"), "value by plan"),
    ],
)
def test_a_chart_calls_an_unnamed_column_by_its_expression(sql, columns, title):
    rows = [row[: len(columns)] for row in (("free", 1, 2), ("paid", 3, 4))]
    chart = chart_for(Table(columns=columns, rows=rows, total_rows=2, sql=sql))
    assert heading(chart, "", 50) == title
    assert "f0_" not in chart.model_dump_json()


@pytest.mark.parametrize("text", ["a *b* c", "_x_", "~a~ ~b~", "COUNT(*)", "top :fire: apps", "가입_자_수"])
def test_what_slack_would_format_is_set_as_code(text):
    assert as_written(text) == f"`{text}`"


def test_other_words_stay_prose_and_none_can_end_the_code():
    assert as_written("user_id by sign_up at 09:30:00") == "user_id by sign_up at 09:30:00"
    assert as_written("a ` *b*\n<!here>") == "`a ' *b* &lt;!here&gt;`"


async def test_a_title_with_stars_stays_text_and_a_wrong_name_is_called_unknown(team):
    await team.start()
    thread = await team.command("/sql SELECT COUNT(*), COUNT(*) * 2 FROM family.users")
    await team.slack.click(ADMIN, await thread.shows("as typed"), "Save question")
    title = (await thread.whispers(ADMIN, "Saved.")).readable.split('"')[1]

    confirmation = await team.private(f"/handrail schedule {title} every day")
    listing = await team.private("/handrail schedules")
    announcement = [m for m in team.slack.messages(DATA) if not m.only_for][-1]
    for message in (confirmation, listing, announcement):
        assert f"`{title}`" in str(message.blocks)

    unknown = await team.private("/handrail rename nope Japan", ADMIN)
    assert unknown.readable.startswith('No saved question has the name "nope".')
