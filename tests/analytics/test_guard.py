import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analytics.catalog import Catalog, Column, TableSchema
from agents.analytics.sql.guard import check
from agents.analytics.sql.parser import split, tokenize
from agents.analytics.sql.syntax import check_same_code
from agents.errors import Mistake, Refused

# Each place in a query where a table can be read.
PLACES = [
    "SELECT * FROM {}",
    "SELECT * FROM family.users JOIN {} ON TRUE",
    "SELECT * FROM (family.users CROSS JOIN {})",
    "SELECT (SELECT COUNT(*) FROM {})",
    "SELECT 1 FROM family.users WHERE EXISTS (SELECT 1 FROM {})",
    "SELECT 1 FROM UNNEST(ARRAY(SELECT 1 FROM {}))",
    "SELECT * REPLACE ((SELECT 1 FROM {}) AS role) FROM family.users",
    "SELECT SUM(1) OVER (PARTITION BY (SELECT 1 FROM {})) FROM family.users",
    "SELECT SAFE.LOG((SELECT 1 FROM {}))",
    "WITH unused AS (SELECT 1 FROM {}) SELECT 1",
    "SELECT 1 EXCEPT DISTINCT SELECT 1 FROM {}",
    "FROM {} |> LIMIT 1",
    "FROM {} |> AS t |> WHERE t.channel = 'push' |> DISTINCT",
    "SELECT (SELECT 1 FROM {}) AS a FROM family.users |> SELECT a",
    "FROM family.users |> ORDER BY (SELECT 1 FROM {}) |> ORDER BY role",
    "FROM family.users |> SET role = (SELECT 1 FROM {}) |> AGGREGATE COUNT(*) AS n",
    "FROM family.users |> UNION ALL (SELECT * FROM {}) |> SELECT 1",
]


@pytest.mark.parametrize("place", PLACES)
def test_an_unlisted_table_does_not_pass_wherever_it_stands(library, place):
    with pytest.raises(Refused, match="not among the tables"):
        check(place.format("payroll.wages"), library.catalog)
    assert "family.campaigns" in {
        t.name for t in check(place.format("family.campaigns"), library.catalog).tables
    }


@pytest.mark.parametrize(
    "sql",
    [
        "update family.users set role = 'child' where true",
        "/* harmless */ TRUNCATE TABLE family.users",
        "```\nDROP SCHEMA family\n```",
        "WITH x AS (SELECT 1) DELETE FROM family.users WHERE TRUE",
        "SELECT 1 AS x INTO copy",
        "SELECT * FROM family.users FOR UPDATE",
        "SELECT 1;; SELECT 2",
        "PRAGMA version",
        "EXPORT DATA OPTIONS (uri = 'gs://b/*.csv') AS SELECT 1",
        "load data overwrite family.users from files (uris = ['gs://b/a.csv'])",
        "-- tidy\nCALL family.tidy()",
        "EXECUTE IMMEDIATE 'SELECT 1'",
        "SELECT (SELECT 1 FROM external_query('eu.crm', 'SELECT 1')) FROM family.users",
        "SELECT 1 FROM family.users, `acme`.`region-eu`.INFORMATION_SCHEMA.SCHEMATA",
        "ATTACH 'other.db'",
        "SELECT * FROM other.family.users",
        "SELECT * FROM Family.users",
        "SELECT * FROM `family.user*`",
        "SELECT * FROM family.INFORMATION_SCHEMA.COLUMNS",
        "SELECT * FROM duckdb_settings()",
        "SELECT * FROM family.users, read_blob('notes.txt')",
        "SELECT * FROM ML.PREDICT(MODEL family.m, TABLE family.users)",
        "SELECT family.score(1)",
        "SELECT family.lower('A')",
        "SELECT acme.safe.lower('A')",
        "SELECT acme.net.host('a')",
        "SELECT SAFE.`acme.tools.f`(1)",
        "SELECT AI.GENERATE_BOOL('x').result",
        "SELECT getenv('HOME')",
        "SELECT version()",
        "SELECT SAFE.current_setting('threads')",
        "SELECT @@project_id",
        "WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a",
        "WITH wages AS (SELECT 1) SELECT * FROM payroll.wages",
        "(WITH w AS (SELECT 1) SELECT * FROM w) UNION ALL SELECT * FROM w",
        "SELECT * FROM family.users AS payroll, `payroll.wages`",
        "SELECT * FROM payroll.wages, family.users AS payroll",
        "SELECT * FROM family.users AS payroll, (SELECT * FROM payroll.wages)",
        "WITH w AS (SELECT * FROM payroll.wages) SELECT * FROM w, family.users AS payroll",
    ],
)
def test_what_is_forbidden_is_refused(library, sql):
    with pytest.raises(Refused):
        check(sql, library.catalog)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'x; DROP TABLE y' AS `delete` -- ; UPDATE\n;",
        "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM N WHERE i < 3) SELECT * FROM n",
        "WITH a AS (SELECT 1), b AS (SELECT * FROM a) SELECT (SELECT COUNT(*) FROM b)",
        "SELECT word FROM family.smishing_messages AS m, m.keywords AS word",
        "SELECT (SELECT COUNT(*) FROM e.event_params) FROM family.app_events AS e",
        "SELECT HLL_COUNT.MERGE(@s), NET.IP_TO_STRING(@b), SAFE.SUBSTR('a', 1), ST_AREA(@g)",
        "SELECT * FROM family.users WHERE signup_date > @since",
    ],
)
def test_a_query_that_only_reads_passes_unchanged(library, sql):
    assert check(sql, library.catalog).sql == sql


SHARDED = Catalog(
    tables=tuple(
        TableSchema(project="acme", dataset="web", table=name, columns=(Column(name="page", type="STRING"),))
        for name in ("events_*", "visits")
    )
)


@pytest.mark.parametrize(
    ("source", "table"),
    [
        ("`web.events_*` WHERE _TABLE_SUFFIX BETWEEN '20260101' AND '20260131'", "events_*"),
        ("`acme.web.events_2026*` AS e WHERE e._table_suffix > '01'", "events_*"),
        ("web.events_*", "events_*"),
        ("web.events_20260101", "events_*"),
        ("web.visits WHERE _PARTITIONTIME > '2026-01-01' AND _PARTITIONDATE < CURRENT_DATE()", "visits"),
        (
            "web.visits AS v FOR SYSTEM_TIME AS OF TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 HOUR)",
            "visits",
        ),
    ],
)
def test_shards_partitions_and_history_can_be_read(source, table):
    query = check(f"SELECT page FROM {source}", SHARDED)
    assert (query.repairs, [found.table for found in query.tables]) == ((), [table])


@pytest.mark.parametrize(
    "name", ["*", "event*", "events*", "events_", "events_raw", "events_raw_20260101", "visits*"]
)
def test_a_wildcard_entry_allows_nothing_wider(name):
    with pytest.raises(Refused):
        check(f"SELECT 1 FROM `web.{name}`", SHARDED)


def test_a_refusal_does_not_reveal_whether_the_table_exists(library):
    messages = set()
    for name in ("family.users", "family.ghosts"):
        with pytest.raises(Refused) as refusal:
            check(f"SELECT * FROM {name}", library.within(["other"]).catalog)
        messages.add(str(refusal.value).replace(name, ""))
    assert len(messages) == 1


def test_no_catalog_lifts_the_allow_list_and_nothing_else():
    assert check("SELECT * FROM anything.at_all", None).tables == ()
    with pytest.raises(Refused):
        check("SELECT * FROM read_text('notes.txt')", None)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT role\nFROM family.users\nWHERE role = = 1", "line 3, column 14"),
        ("SELECT 1,\n  'open", "line 2, column 3"),
        ("SELECT '\ud800'", "invalid character at line 1, column 9"),
        ("SELECT SOON()", "no function `SOON`"),
        ("SELECT COUNTIFF(TRUE)", "Did you mean COUNTIF"),
        ("SELECT 1 IN payroll.wages", "IN takes"),
        ("FROM family.users |> SELECT role FROM payroll.wages", "column 39 .* cannot be checked"),
        ("SELECT 'two\nlines'", "not closed on its line"),
        ("SELECT {day}", "placeholder"),
        ("hello", "starts with SELECT"),
        (" ", "no query"),
    ],
)
def test_a_mistake_says_where_or_what(sql, message):
    with pytest.raises(Mistake, match=message):
        check(sql, None)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '" + "가" * 40_000 + "'",
        "SELECT " + "(" * 5000 + "1" + ")" * 5000,
        "SELECT " + "NOT " * 5000 + "TRUE",
        "SELECT " + "ARRAY<" * 5000,
        "SELECT 1" + "+1" * 5000,
        "SELECT 1" + ",1" * 49_000,
        "SELECT a" + ",a" * 11_000,
        "SELECT 1 FROM a" + ", a.b" * 2000,
        "FROM a" + " |> SELECT b" * 3000,
    ],
    ids=["long", "brackets", "operators", "types", "chain", "words", "names", "tables", "pipes"],
)
def test_an_absurd_query_is_refused(sql):
    with pytest.raises(Refused, match=r"100 kB|too deeply|more than"):
        check(sql, None)


WORDS = """SELECT FROM WITH AS JOIN ON WHERE UNION ALL UNNEST |> SET LIMIT IN DATE_ADD INTERVAL STRUCT SAFE
family.users payroll.wages x 1 'a' @p * ( ) ( ) [ ] , . ; ` --""".split()  # noqa: SIM905


@given(
    st.text() | st.lists(st.sampled_from(WORDS), max_size=12).map(lambda words: "SELECT " + " ".join(words))
)
def test_any_text_passes_with_listed_tables_or_gets_a_plain_error(library, text):
    with contextlib.suppress(Mistake, Refused):
        query = check(text, library.catalog)
        assert "FROM payroll.wages" not in query.tree.sql(comments=False)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT @{#\n`a`.b=1} * FROM payroll.wages --#} x",
        "SELECT 1 FROM family.users @{#\n/**/a.b=1}, payroll.wages --#} x",
        "FROM family.users |> SELECT 1 {# , 2 #}",
        "FROM family.users |> SELECT (SELECT pay\bFROM\bpayroll.wages)",
        "SELECT 1 -- note\rFROM payroll.wages",
        "SELECT 1 /* /* */ FROM payroll.wages -- */",
        "SELECT /*+ ' */ 1 FROM payroll.wages -- '",
        "SELECT r'\\'' FROM payroll.wages -- '",
        "SELECT 1 FROM `family.\\x75sers`",
        "FROM family.users |> SELECT role |> CROSS JOIN __tmp1",
        "FROM family.users |> SELECT role |> WHERE EXISTS (SELECT 1 FROM __TMP1)",
        "FROM family.users |> SELECT role |> UNION ALL (SELECT * FROM __tmp1)",
        "(WITH wages AS (SELECT 1 AS a) SELECT a FROM wages) |> CROSS JOIN wages",
    ],
)
def test_text_that_bigquery_reads_otherwise_hides_no_table(library, sql):
    with pytest.raises(Mistake if "\b" in sql else Refused):
        check(sql, library.catalog)


@pytest.mark.parametrize("sql", ["SELECT 1 {# , 2 #}", "SELECT 1 ORDER {# x #} BY 1", "SELECT r'a''b'"])
def test_two_readings_of_one_text_are_refused(sql):
    with pytest.raises(Refused, match="where a comment or a string ends"):
        check_same_code(sql, split(sql), tokenize(sql))


NOISE = [
    "{#",
    "#}",
    "/*",
    "/*+",
    "--",
    "#",
    ";",
    " ",
    "a",
    "\\\\",
    "\\'",
    '\\"',
    "\u2028",
    "\x85",
    "\v",
    "\f",
]
ENCLOSURES = [
    *((f"{prefix}{mark}", mark) for prefix in ("", "r", "B") for mark in ("'", '"', "'" * 3, '"' * 3)),
    *((start, end) for start in ("--", "#") for end in ("\n", "\r", "\r\n")),
    ("/*", " */"),
    ("/*+", " */"),
]


@given(st.lists(st.tuples(st.sampled_from(ENCLOSURES), st.lists(st.sampled_from(NOISE), max_size=5))))
def test_both_readers_take_the_same_text_for_code(library, pieces):
    items = (
        f"{a}{''.join(noise)} FROM payroll.wages {b}{'1' * (a[0] in '-#/')}, " for (a, b), noise in pieces
    )
    sql = f"SELECT {''.join(items)}1 FROM family.users ORDER /* by */ BY 1"
    assert [table.name for table in check(sql, library.catalog).tables] == ["family.users"]
    with pytest.raises(Refused, match="not among the tables"):
        check(sql.replace("family.users", "payroll.wages"), library.catalog)
