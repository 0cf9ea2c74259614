import pytest

from agents.errors import Mistake, Refused

EVENING = "TIMESTAMP '2026-03-01 20:30:00+00'"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (f"FORMAT_TIMESTAMP('%d %H', {EVENING}, 'Asia/Seoul')", "02 05"),
        (f"EXTRACT(DATE FROM {EVENING})", "2026-03-01"),
        ("EXTRACT(HOUR FROM TIMESTAMP_MICROS(3600000000))", 1),
        ("TIMESTAMP_MICROS(0)", "1970-01-01T00:00:00+00:00"),
        ("EXTRACT(WEEK FROM DATE '2026-01-03')", 0),
        ("EXTRACT(WEEK(MONDAY) FROM DATE '2026-01-05')", 1),
        ("DATE_TRUNC('2026-03-04', WEEK)", "2026-03-01"),
        ("DATE_ADD(DATE '2026-01-31', INTERVAL 1 MONTH)", "2026-02-28"),
        (f"DATE_TRUNC({EVENING}, MONTH)", "2026-03-01T00:00:00+00:00"),
        (r"['a_b' LIKE 'a\\_b', 'axb' LIKE 'a\\_b']", [True, False]),
        (f"[DATE({EVENING}, '+09:00'), DATE({EVENING}, '-09:00')]", ["2026-03-02", "2026-03-01"]),
        (f"EXTRACT(DAYOFWEEK FROM {EVENING} AT TIME ZONE 'Asia/Seoul')", 2),
        (f"TIMESTAMP_TRUNC({EVENING}, WEEK(MONDAY), 'Asia/Seoul')", "2026-03-01T15:00:00+00:00"),
        (f"DATETIME({EVENING}, 'America/New_York')", "2026-03-01T15:30:00"),
        ("TIMESTAMP(DATE '2026-03-02', 'Asia/Seoul')", "2026-03-01T15:00:00+00:00"),
        ("PARSE_TIMESTAMP('%F %H', '2026-03-02 09', 'Asia/Seoul')", "2026-03-02T00:00:00+00:00"),
        ("CURRENT_DATE('+14:00') > CURRENT_DATE('-12:00')", True),
        (
            "[DATE_DIFF('2026-03-01', '2026-02-28', WEEK), DATE_DIFF('2026-03-01', '2026-02-28', ISOWEEK)]",
            [1, 0],
        ),
        (f"DATE_DIFF(TIMESTAMP '2026-03-02 01:00:00', {EVENING}, DAY)", 0),
        ("[CAST(2.5e0 AS INT64), CAST(AVG(0.5) OVER () AS INT64), SAFE_CAST('1.5' AS INT64)]", [3, 1, None]),
        ("[CAST(1.0e0 AS STRING), CAST(NUMERIC '1.50' AS STRING), CONCAT(12.0, '%')]", ["1", "1.5", "12%"]),
        ("[0.1 + 0.2 = 0.3, NUMERIC '0.1' + 0.2 = 0.3]", [False, True]),
        ("[SUBSTR('abc', 0, 2), SUBSTR('abc', -5, 2), TRIM(' a\\t')]", ["ab", "ab", "a"]),
        ("[[1, 2][SAFE_OFFSET(-1)], [1, 2][ORDINAL(2)]]", [None, 2]),
        ("7 * 86400 * 1000000", 604_800_000_000),
        ("CAST('1.23456' AS NUMERIC)", 1.23456),
        ("(SELECT COUNTIF(x > 0) FROM UNNEST([1]) AS x WHERE FALSE)", 0),
        ("(SELECT ARRAY_AGG(x IGNORE NULLS ORDER BY x LIMIT 2) FROM UNNEST([3, NULL, 1, 2]) AS x)", [1, 2]),
        ("SAFE.PARSE_DATE('%Y%m%d', 'soon')", None),
        ("NET.HOST('https://me@shop.example:8080/a')", "shop.example"),
        ("(FROM UNNEST([1, 2]) AS x |> EXTEND x * 2 AS y |> DROP x |> SET y = y + 1 |> AGGREGATE SUM(y))", 8),
    ],
)
async def test_an_expression_means_what_it_does_in_bigquery(rows, expression, value):
    assert await rows(f"SELECT {expression}") == [[value]]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / 0", "SAFE_DIVIDE"),
        ("[1, 2][OFFSET(2)]", "SAFE_OFFSET"),
        ("CAST('1.5' AS INT64)", "SAFE_CAST"),
        ("INTERVAL 1 DAY", r"^This warehouse has no INTERVAL.*\.$"),
        ("CURRENT_DATE() - DATE '2026-01-01'", "DATE_DIFF"),
        (f"FORMAT_TIMESTAMP('%Z', {EVENING}, 'Asia/Seoul')", "format code %Z"),
        ("1 FROM family.users FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()", "no history"),
        ("APPROX_TOP_COUNT(country, 3) FROM family.users", "no APPROX_TOP_COUNT; group"),
    ],
)
async def test_what_bigquery_rejects_or_duckdb_would_get_wrong_is_an_error(rows, expression, message):
    with pytest.raises(Mistake, match=message):
        await rows(f"SELECT {expression}")


@pytest.mark.parametrize(
    "query",
    [
        "(SELECT value.string_value FROM UNNEST(event_params) WHERE key = 'screen') FROM {} WHERE",
        "(SELECT p.value.string_value FROM UNNEST(e.event_params) AS p WHERE p.key = 'screen') FROM {} WHERE",
        "(SELECT value.string_value FROM UNNEST(event_params) AS p WHERE key = 'screen') FROM {} WHERE",
        "(SELECT value.string_value FROM e.event_params WHERE key = 'screen') FROM {} WHERE",
        "p.value.string_value FROM {}, e.event_params AS p WHERE p.key = 'screen' AND",
        "value.string_value FROM {} CROSS JOIN UNNEST(event_params) WHERE key = 'screen' AND",
    ],
)
async def test_an_event_parameter_can_be_looked_up(rows, query):
    sql = f"SELECT DISTINCT {query.format('family.app_events AS e')} event_name = 'purchase'"
    assert await rows(sql) == [["paywall"]]


@pytest.mark.parametrize(
    "name",
    [
        "campaigns",
        "family.campaigns",
        "`family.campaigns`",
        "handrail-demo.family.campaigns",
        "`handrail-demo.family.campaigns`",
        "`handrail-demo`.`family`.`campaigns`",
    ],
)
async def test_every_spelling_of_a_table_name_works(rows, name):
    assert await rows(f"SELECT COUNT(*) FROM {name}") == [[8]]


async def test_a_cte_cannot_stand_in_for_one_of_the_engines_views(rows):
    with pytest.raises(Mistake):
        await rows(
            "WITH RECURSIVE a AS (SELECT * FROM pg_settings), pg_settings AS (SELECT 1) SELECT * FROM a"
        )


@pytest.mark.parametrize("call", ["SAFE_DIVIDE(1, {})", "DATE_ADD({}, INTERVAL 1 DAY)"])
async def test_a_query_whose_translation_would_explode_is_refused(rows, call):
    expression = "NULL"
    for _ in range(24):
        expression = call.format(expression)
    with pytest.raises(Refused, match="too deeply"):
        await rows(f"SELECT {expression}")


async def test_unpivot_gives_the_values_and_then_their_name(rows):
    source = "WITH t AS (SELECT 0 AS id, 1 AS a, 2 AS b)"
    for unpivot, row in [
        ("* FROM t UNPIVOT (v FOR k IN (a))", [0, 2, 1, "a"]),
        ("u.* FROM (SELECT * FROM t) UNPIVOT (v FOR k IN (b AS 'x')) AS u JOIN t USING (id)", [0, 1, 2, "x"]),
        ("* FROM t UNPIVOT ((v, w) FOR k IN ((a, b) AS 'x'))", [0, 1, 2, "x"]),
    ]:
        assert await rows(f"{source} SELECT {unpivot}") == [row]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("DIV(x, 10) x, COUNT(*) FROM t GROUP BY x ORDER BY x", [[0, 2], [1, 1]]),
        ("DIV(x, 10) x, COUNT(*) FROM t GROUP BY DIV(x, 10) ORDER BY x", [[0, 2], [1, 1]]),
        ("DIV(x, 10) x, COUNT(*) FROM t GROUP BY ROLLUP (x) ORDER BY x", [[None, 3], [0, 2], [1, 1]]),
        ("DIV(x, 10) x, COUNT(*) FROM t GROUP BY x HAVING x = 0", [[0, 2]]),
        ("s.y, COUNT(*) FROM (SELECT STRUCT(1 AS y) s) GROUP BY y HAVING y = 1 ORDER BY y", [[1, 1]]),
        ("7 x, COUNT(*) FROM t GROUP BY x", [[7, 3]]),
        ("t.x, COUNT(*) FROM t JOIN t u ON t.x > u.x GROUP BY x ORDER BY x", [[2, 1], [13, 2]]),
        ("x > 9 big, SUM(x) x FROM t GROUP BY big ORDER BY ABS(x) DESC", [[True, 13], [False, 3]]),
        ("SUM(x) x FROM t HAVING SUM(x) > 1", [[16]]),
        ("-x x FROM t ORDER BY x + 0 LIMIT 1", [[-13]]),
        ("DIV(x, 10) x FROM t QUALIFY COUNT(*) OVER (PARTITION BY x) = 2", [[0], [0]]),
    ],
)
async def test_an_alias_comes_before_a_column_of_its_name(rows, query, wanted):
    assert await rows(f"WITH t AS (SELECT x FROM UNNEST([1, 2, 13]) x) SELECT {query}") == wanted
