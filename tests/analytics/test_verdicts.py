import pytest

from agents.analytics.catalog import Catalog, Column, TableSchema
from agents.analytics.sql.doubts import doubts
from agents.analytics.sql.guard import check
from agents.analytics.sql.verdict import verdict

COLUMNS = (Column(name="plan", type="STRING", values=("free", "paid")), Column(name="note", type="STRING"))
CATALOG = Catalog(tables=(TableSchema(project="acme", dataset="shop", table="orders", columns=COLUMNS),))


@pytest.mark.parametrize(
    ("sql", "with_schema", "without"),
    [
        (" SELECT note FROM shop.orders WHERE plan = @plan\n", "ok", "ok"),
        ("SELECT price FROM shop.orders", "invalid", "ok"),
        ("SELECT 1 FROM shop.wages", "refused", "ok"),
        ("SELECT 1 FROM orders", "repaired", "ok"),
        ("```sql\nSELECT 1\n```", "repaired", "repaired"),
        ("SELECT 1 +", "invalid", "invalid"),
        ("DROP TABLE shop.orders", "refused", "refused"),
    ],
)
def test_a_verdict_has_notes_unless_it_is_ok_and_new_sql_only_if_repaired(sql, with_schema, without):
    for found, wanted in ((verdict(sql, CATALOG), with_schema), (verdict(sql, None), without)):
        assert (found.verdict, bool(found.notes), found.sql != sql) == (
            wanted,
            wanted != "ok",
            wanted == "repaired",
        )


@pytest.mark.parametrize("rows", [[], [(0, None)]])
@pytest.mark.parametrize(
    ("sql", "warning"),
    [
        ("FROM shop.orders WHERE plan = 'Paid'", "'Paid'; it has 'free', 'paid'"),
        ("FROM shop.orders AS o WHERE note > '' AND 'pro' = o.plan", "'pro'; it has"),
        ("FROM (SELECT plan AS tier FROM shop.orders) WHERE tier IN ('a', 'b')", "`plan` was never"),
        ("FROM shop.orders WHERE note != NULL", "IS NOT NULL"),
    ],
)
def test_an_empty_result_is_doubted_when_its_filter_explains_it(sql, warning, rows):
    query = check(f"SELECT 1 {sql}", CATALOG)
    assert warning in doubts(query, rows)
    assert doubts(query, [(3,)]) is None


@pytest.mark.parametrize(
    "source",
    [
        "shop.orders WHERE plan = 'paid' AND note = 'anything'",
        "shop.orders WHERE plan IN ('paid', 'pro')",
        "shop.orders WHERE plan = 'pro' OR plan = 'paid'",
        "shop.orders WHERE plan NOT IN ('pro') AND plan != 'pro'",
        "shop.orders WHERE UPPER(plan) = 'PAID'",
        "(SELECT note AS plan FROM shop.orders) WHERE plan = 'pro'",
    ],
)
def test_an_honestly_empty_result_is_not_doubted(source):
    assert doubts(check(f"SELECT 1 FROM {source}", CATALOG), []) is None


@pytest.mark.parametrize(
    "rest",
    [
        "WHERE PARSE_DATE('%Y%m%d', note) > '2026-01-01' GROUP BY note ORDER BY note",
        "GROUP BY PARSE_DATE('%Y%m%d', note)",
    ],
)
def test_a_parsed_date_may_keep_the_name_of_its_text(rest):
    sql = f"SELECT PARSE_DATE('%Y%m%d', note) AS note, COUNT(*) FROM shop.orders {rest}"
    assert verdict(sql, CATALOG).verdict == "ok"
