"""The cases are model-labelled. benchmarks/check_repairs.py holds them against Google's evaluator."""

import contextlib
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analytics.sql.guard import check
from agents.analytics.sql.words import scan
from agents.analytics.warehouse import Terms
from agents.errors import Mistake, Refused
from tests.effort import in_full

CASES = [json.loads(line) for line in (Path(__file__).parent / "dialect_cases.jsonl").open(encoding="utf-8")]


def cases(expect):
    return pytest.mark.parametrize(
        "case", [pytest.param(c, id=c["id"]) for c in CASES if c["expect"] == expect]
    )


async def first_rows(library, sql):
    query = check(sql, library.catalog)
    result = await library.warehouse.run(query, {}, max_rows=3000, terms=Terms())
    return result.total_rows, Counter(result.rows)


@in_full
@cases("repair")
async def test_a_mistake_with_one_meaning_gives_the_rows_that_were_meant(library, case):
    query = check(case["sql"], library.catalog)
    assert query.repairs
    assert not check(query.sql, library.catalog).repairs
    assert await first_rows(library, query.sql) == await first_rows(library, case["fixed"])


@cases("explain")
def test_a_mistake_with_two_meanings_or_none_does_not_run(library, case):
    with pytest.raises((Mistake, Refused)):
        check(case["sql"], library.catalog)


@cases("keep")
def test_valid_sql_goes_on_byte_for_byte(library, case):
    for catalog in (library.catalog, None):
        query = check(case["sql"], catalog)
        assert (query.sql, query.repairs) == (case["sql"], ())


def test_a_repair_says_what_was_wrong_and_leaves_the_rest_of_the_text(library):
    sql = "select  count(*), r'\\d' -- NOW()\nfrom family.users where signup_at > {} /* last */"
    query = check(sql.format("TIMESTAMP_SUB(last_seen_at, INTERVAL 1 MONTH)"), library.catalog)
    assert query.sql == sql.format("TIMESTAMP(DATETIME_SUB(DATETIME(last_seen_at), INTERVAL 1 MONTH))")
    assert query.repairs == ("INTERVAL 1 MONTH is not allowed on a TIMESTAMP",)


@pytest.mark.parametrize(
    "use", ["TIMESTAMP_SUB({}, INTERVAL 1 MONTH)", "{} > CURRENT_DATE()", "AVG({})", "{} = 1"]
)
@pytest.mark.parametrize("value", ["signup_at", "@since"])
def test_a_type_that_is_not_known_is_not_guessed(use, value):
    assert check(f"SELECT {use.format(value)} FROM family.users", None).repairs == ()


@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "```sql\n{}```",
        "`{}`",
        "SQLQuery: {}",
        "Try this:\n```bigquery\n{}\n```\nSELECT well.",
    ],
)
def test_only_the_wrapping_is_taken_off(wrapping):
    sql = "WITH a AS (SELECT 1), b AS (WITH c AS (SELECT 2) SELECT * FROM c) SELECT * FROM a, b;"
    assert check(wrapping.format(sql), None).sql == sql


@pytest.mark.parametrize(
    "sql",
    [
        "SQL: DELETE FROM family.users WHERE TRUE",
        "Run:\n```sql\nDROP TABLE family.users\n```",
        "DROP TABLE family.users; ```SELECT 1```",
        "SELECT 1；DROP TABLE family.users",
        "SELECT\\n1 -- note\\nFROM payroll.wages",
        'SELECT * FROM "payroll"."wages"',
        "SELECT TOP 1 * FROM [acme:payroll.wages]",
        "SELECT NOW() FROM family.users UNION SELECT 1 FROM wages",
    ],
)
def test_a_repair_does_not_get_round_the_guard(library, sql):
    with pytest.raises(Refused):
        check(sql, library.catalog)


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("SELECT clicked FROM family.smishing_messages", "no column `clicked`. Did you mean `is_clicked`?"),
        (
            "SELECT TIMESTAMP_DIFF(signup_at, signup_at, WEEK) FROM family.users",
            "whole weeks.*Sundays crossed",
        ),
        ("SELECT STRING_AGG(role, ',') WITHIN GROUP (ORDER BY role) FROM family.users", "',' ORDER BY"),
        (
            "SELECT signup_at BETWEEN '2026-01-01 12:00:00' AND CURRENT_DATE() FROM family.users",
            "time of day",
        ),
        ("SELECT TIMESTAMP '2026-03-01 00:00:00+09' - INTERVAL 1 MONTH", r"DATETIME\(t, zone\)"),
        ("SELECT keywords[1]::text FROM family.smishing_messages", "ORDINAL.*OFFSET"),
        ("SELECT CONCAT_WS('-', role, country) FROM family.users", "ARRAY_TO_STRING"),
        ("SELECT ARRAY_AGG(role) FILTER (WHERE TRUE) FROM family.users", "IGNORE NULLS"),
        ("SELECT country, COUNT(*) FROM family.users GROUP BY 1 ORDER BY count", "named `count`.* AS"),
        ("SELECT role, SUM(birth_year) FROM family.users GROUP BY 1 HAVING sum > 1", "named `sum`.* AS"),
        ("SELECT role, COUNT(*) FROM family.users GROUP BY 1 ORDER BY f0_", "named `f0_`.* AS"),
        ("SELECT MEDIAN(birth_year) FROM family.users", "PERCENTILE_CONT"),
        ("SELECT event_params.key FROM family.app_events", r"UNNEST\(event_params\)"),
        ("SELECT 1 FROM family.users WHERE RANK() OVER (ORDER BY role) = 1", "QUALIFY"),
        ("SELECT role FROM family.users LIMIT 5 WHERE country = 'JP'", "WHERE must come before LIMIT"),
        ("SELECT role FROM family.users GROUP BY role WHERE role > 'a'", "WHERE must come before GROUP BY"),
        ("SELECT * FROM (SELECT role FROM family.users LIMIT 5 ORDER BY 1)", "ORDER BY must come before"),
        ("SELECT 1 FROM family.users WHERE TRUE JOIN family.campaigns ON TRUE", "JOIN must come before"),
        ("SELECT role FROM family.users LIMIT 1,000", r"without commas\.$"),
        ("WITH a AS (SELECT 1 AS x), SELECT x FROM a", "remove the comma before SELECT"),
        ("WITH a AS (SELECT 1 AS x) b AS (SELECT 2 AS y) SELECT y FROM b", "missing before `b AS`"),
        ("SELECT role FROM family.users LIMIT 2,500", "without commas.*LIMIT 500 OFFSET 2"),
        ("SELECT 1 FROM family.users WHERE birth_year BETWEEN 1,990 AND 2,000", "without commas"),
        ("SELECT role FROM family.users GROUP BY 1 HAVING COUNT(*) > 1,000,000", "without commas"),
        ("SELECT 1 FROM family.users WHERE country IN 'JP', 'KR'", r"IN \(a, b\)"),
        ("SELECT 1 FROM family.users WHERE country = JP", "in quotes: 'JP'"),
        ("SELECT zzz FROM family.users, family.subscriptions", r"and \d+ more"),
    ],
)
def test_a_hint_names_the_way_out(library, sql, hint):
    with pytest.raises(Mistake, match=hint):
        check(sql, library.catalog)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1,100 FROM d.t WHERE n IN (1,100) AND n IN UNNEST([1,100]) AND s = '1,000'",
        "SELECT 1,100 FROM d.t WHERE TRUE UNION ALL SELECT 1,100 FROM d.t WHERE TRUE GROUP BY 1,2",
        "SELECT t.limit,1,100 FROM d.t JOIN d.u ON t.n = 1, d.v",
        "FROM d.t |> WHERE n > 1 |> EXTEND 1,100",
    ],
)
def test_a_comma_between_values_is_left_alone_where_a_list_can_be(sql):
    assert check(sql, None).sql == sql


@given(st.sampled_from(CASES), st.data())
def test_a_damaged_query_gets_a_plain_error_or_needs_no_second_repair(library, case, data):
    words = [word.text for word in scan(case["sql"])]
    start = data.draw(st.integers(0, len(words) - 1))
    words[start : start + data.draw(st.integers(0, 3))] = data.draw(
        st.lists(st.sampled_from(words), max_size=2)
    )
    with contextlib.suppress(Mistake, Refused):
        assert not check(check(" ".join(words), library.catalog).sql, library.catalog).repairs


@pytest.mark.parametrize("interval", ["INTERVAL '30 days'", "INTERVAL 30 DAYS", "30 DAY"])
def test_the_note_on_an_interval_names_no_other_length(library, interval):
    [note] = check(f"SELECT DATE_SUB(CURRENT_DATE(), {interval})", library.catalog).repairs
    assert "interval" in note
    assert not any(map(str.isdigit, note.replace("30", "")))
