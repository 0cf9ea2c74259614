import json
import tracemalloc
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analytics.tools import dry_run, execute, list_templates, render_template
from agents.analytics.warehouse.values import to_json
from agents.errors import Mistake, Refused


async def test_a_template_is_listed_rendered_and_run_under_its_title(library):
    listed = {entry["name"]: entry for entry in (await list_templates(library)).facts["templates"]}
    assert listed["top_smishing_senders"]["parameters"]["count"]["max"] == 100
    rendered = await render_template(library, "top_smishing_senders", {"count": "2"})
    assert rendered.facts["parameters"] == {"count": 2}
    evidence = await execute(library, **rendered.facts)
    assert evidence.summary.startswith("2 rows · ")
    assert (evidence.shown.title, evidence.shown.sql) == (
        "Top smishing senders, past month",
        rendered.facts["sql"],
    )


async def test_an_unknown_template_gets_a_suggestion(library):
    with pytest.raises(Mistake, match="Did you mean monthly_churn"):
        await render_template(library, "monthly_chrun")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"count": 0}, "at least 1"),
        ({"count": 101}, "at most 100"),
        ({"count": True}, "whole number"),
        ({"count": 2.5}, "whole number"),
        ({"count": "1; DROP TABLE x"}, "whole number"),
        ({"cuont": 3}, "Did you mean count"),
    ],
)
async def test_execute_holds_a_saved_question_to_its_declared_parameters(library, parameters, message):
    with pytest.raises(Mistake, match=message):
        await execute(library, library.shortcut("top smishing senders").call.arguments["sql"], parameters)


async def test_parameters_are_bound_not_pasted(rows):
    text = "'); DROP TABLE family.users; -- $a @b"
    assert await rows("SELECT @Text, '@text', 2 IN UNNEST(@ids)", text=text, ids=[1, 2]) == [
        [text, "@text", True]
    ]
    assert await rows("SELECT COUNT(*) FROM family.users WHERE signup_date < @day", day="2001-01-01") == [[0]]
    with pytest.raises(Mistake, match="`@text` has no value"):
        await rows("SELECT @text")


async def test_a_dry_run_names_the_columns_and_reads_no_rows(library):
    sql = "SELECT role, CAST(user_id AS INT64) FROM family.users LIMIT @n"
    assert (await dry_run(library, sql, {"n": 1})).facts == {"columns": ["role", "f0_"]}
    with pytest.raises(Mistake, match="convert"):
        await execute(library, sql, {"n": 1})


@pytest.mark.parametrize("tool", [dry_run, execute])
async def test_both_tools_keep_to_the_channels_datasets(library, tool):
    with pytest.raises(Refused):
        await tool(library.within([]), "SELECT COUNT(*) FROM family.users")


@pytest.mark.parametrize("tool", [dry_run, execute])
@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (
            "SELECT clicked FROM family.smishing_messages",
            "There is no column `clicked`. Did you mean `is_clicked`?",
        ),
        ("SELECT u.contry FROM family.users AS u", "There is no column `contry`. Did you mean `country`?"),
        ("SELECT city FROM family.app_events", "There is no column `city`. Did you mean `geo.city`?"),
        ("SELECT role, COUNT(*) FROM family.users", "`role` is neither grouped nor aggregated"),
        ("SELECT contry, COUNT(*) FROM family.users GROUP BY country", "There is no column `contry`. Did"),
        ("SELECT country, COUNT(*) FROM family.users GROUP BY contry", "There is no column `contry`. Did"),
        ("SELECT role, COUNT(*) AS n, n / 10 FROM family.users GROUP BY 1", "`n` is an alias"),
        ("SELECT user_id FROM family.users, family.subscriptions", "`user_id` is in more than one table"),
        ("SELECT SUM(role) FROM family.users", "SUM takes a number"),
        (
            "SELECT PARSE_DATE('%Y%m%d', event_date) FROM family.app_events",
            "PARSE_DATE reads text, and `event_date` is DATE; use it as it is",
        ),
        (
            "SELECT PARSE_DATE('%F', signup_at) FROM family.users",
            "PARSE_DATE reads text, and `signup_at` is TIMESTAMP; convert it with DATE",
        ),
        (
            "SELECT PARSE_DATE('%Y', birth_year) FROM family.users",
            "PARSE_DATE reads text, and `birth_year` is INT64; convert it with CAST",
        ),
        ("SELECT FORMAT_DATE(signup_date, '%Y-%m') FROM family.users", "FORMAT_DATE takes its format first"),
        ("SELECT PARSE_DATE(app_version, '%Y%m%d') FROM family.users", "PARSE_DATE takes its format first"),
        ("SELECT role, ROW_NUMBER() FROM family.users", "ROW_NUMBER needs a window"),
        ("SELECT birth_year - LAG(birth_year) FROM family.users", "LAG needs a window"),
    ],
)
async def test_an_error_is_one_useful_line(library, tool, sql, message):
    with pytest.raises(Mistake) as mistake:
        await tool(library, sql)
    assert str(mistake.value).startswith(message)
    assert "\n" not in str(mistake.value)


@pytest.mark.parametrize("tool", [dry_run, execute])
@pytest.mark.parametrize(
    ("item", "advice"),
    [
        ("COUNT(*)", "with HAVING"),
        ("ROW_NUMBER() OVER (ORDER BY signup_at)", "with QUALIFY"),
        ("SUM(COUNT(*)) OVER ()", "with QUALIFY"),
        ("(SELECT MAX(1)) + birth_year", "repeat its expression"),
    ],
)
async def test_an_alias_in_where_gets_advice_that_works(library, tool, item, advice):
    with pytest.raises(Mistake, match=advice):
        await tool(library, f"SELECT {item} AS n FROM family.users WHERE n = 1")


async def test_a_mistake_with_one_meaning_is_repaired(library):
    sql = "SELECT TIMESTAMP_SUB(TIMESTAMP '2026-03-15 12:00:00', INTERVAL 1 MONTH) AS since"
    assert (await dry_run(library, sql)).facts == {"columns": ["since"]}
    evidence = await execute(library, sql)
    assert evidence.shown.rows[0][0] == "2026-02-15T12:00:00+00:00"
    assert "MONTH" in evidence.facts["repaired"][0]


async def test_every_kind_of_value_becomes_json(rows):
    result = await rows(
        """SELECT CAST('nan' AS FLOAT64), NUMERIC '9.99', NUMERIC '12345678901234567890.123456789',
        9007199254740993, b'hi', TIMESTAMP '2026-01-02 12:00:00+09', DATETIME '2026-01-02 12:00:00',
        [STRUCT(DATE '2026-01-02' AS day, CAST('-inf' AS FLOAT64) AS low)], NULL"""
    )
    assert json.loads(json.dumps(result[0], allow_nan=False)) == [
        "NaN",
        9.99,
        "12345678901234567890.123456789",
        "9007199254740993",
        "aGk=",
        "2026-01-02T03:00:00+00:00",
        "2026-01-02T12:00:00",
        [{"day": "2026-01-02", "low": "-Infinity"}],
        None,
    ]


@given(st.decimals(min_value=-(10**28), max_value=10**28, places=9))
def test_a_decimal_keeps_its_exact_value(number):
    assert Decimal(str(to_json(number))) == number


@pytest.mark.parametrize("total", [0, 200, 201, 1_000_000])
async def test_a_long_result_is_cut_and_counted_in_little_memory(library, rows, total):
    await rows("SELECT 1")
    tracemalloc.start()
    try:
        table = (await execute(library, f"SELECT n FROM UNNEST(GENERATE_ARRAY(1, {total})) AS n")).shown
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(table.rows), table.total_rows) == (min(total, 200), total)
    assert peak < 5_000_000


async def test_wide_rows_are_cut_sooner(library):
    table = (await execute(library, "SELECT REPEAT('x', 900000) FROM family.campaigns")).shown
    assert (len(table.rows), table.total_rows) == (2, 8)
    with pytest.raises(Mistake, match="too large"):
        await execute(library, "SELECT REPEAT('x', 3000000)")
