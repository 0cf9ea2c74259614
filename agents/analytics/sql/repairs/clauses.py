"""Other dialects' keywords and clauses, which are recognised from the words alone."""

import re
from collections.abc import Callable, Iterator

from agents.analytics.sql.repairs.dates import UNITS, unit_named
from agents.analytics.sql.repairs.edits import Repair, replace
from agents.analytics.sql.repairs.quoting import RESERVED
from agents.analytics.sql.types import MOMENTS
from agents.analytics.sql.words import Word, at, is_thousands, level
from agents.errors import Mistake

_SET_OPERATORS = ("UNION", "INTERSECT", "EXCEPT", "MINUS")
_INTERVAL = "an interval is written INTERVAL amount UNIT, with no quotes or plural"
_MAX_SEARCHES = 50
_TYPES = {
    name: own
    for own, names in {
        "BYTES": "BLOB BYTEA VARBINARY",
        "DATETIME": "DATETIME2 TIMESTAMP_NTZ TIMESTAMPWITHOUTTIMEZONE",
        "FLOAT64": "DOUBLE DOUBLEPRECISION FLOAT FLOAT4 FLOAT8 REAL",
        "INT64": "INT2 INT4 INT8 INT32 LONG SIGNED SIGNEDINTEGER UNSIGNED UNSIGNEDINTEGER",
        "JSON": "JSONB",
        "STRING": "CHAR CHARACTERVARYING NVARCHAR TEXT VARCHAR VARCHAR2",
        "TIMESTAMP": "TIMESTAMPTZ TIMESTAMPWITHTIMEZONE",
    }.items()
    for name in names.split()
}


def foreign(words: list[Word]) -> Iterator[Repair]:
    found = 0
    for index, word in enumerate(words):
        rule = _RULES.get(word.key)
        if rule and at(words, index - 1).text not in (".", "@") and (repair := rule(words, index)):
            yield repair
            if (found := found + 1) == _MAX_SEARCHES:  # some rules read on to the end of the query
                return


def _keys(words: list[Word], start: int, count: int) -> str:
    return " ".join(word.key for word in words[start : start + count])


def _is_set_operator(words: list[Word], index: int) -> bool:
    after = (word.key for word in words[index + 1 : index + 40] if word.text != "(")
    return words[index].key in _SET_OPERATORS and next(after, "") in ("SELECT", "WITH", "ALL", "DISTINCT")


def _set_operator(words: list[Word], index: int) -> Repair | None:
    word = words[index]
    if not _is_set_operator(words, index) or words[index + 1].key in ("ALL", "DISTINCT"):
        return None
    name = "EXCEPT" if word.key == "MINUS" else word.text
    return replace(
        (word.start, word.end), f"{name} DISTINCT", f"{word.key} is written {name.upper()} DISTINCT"
    )


def _top(words: list[Word], index: int) -> Repair | None:
    count = re.match(r"\( (\d+) \)|(\d+)\b", _keys(words, index + 1, 3))
    if not count or at(words, index - 1).key not in ("SELECT", "DISTINCT"):
        return None
    after = index + (4 if count[1] else 2)
    rest = list(level(words, after))
    joined = any(_is_set_operator(words, i) for i in rest) or at(words, index - 2).key in (
        "ALL",
        *_SET_OPERATORS,
    )
    joined = joined or "DISTINCT SELECT" in _keys(words, max(index - 3, 0), 3)
    if (
        joined
        or not rest
        or words[after].key in ("PERCENT", "WITH")
        or any(words[i].key == "LIMIT" for i in rest)
    ):
        raise Mistake(
            "BigQuery has no TOP. End the SELECT with LIMIT, in parentheses if it is part of a UNION."
        )
    end = words[rest[-1]].end
    edits = (words[index].start, words[after].start, ""), (end, end, f" LIMIT {count[1] or count[2]}")
    return Repair("TOP is written LIMIT", edits)


def _limit(words: list[Word], index: int) -> Repair | None:
    found = re.fullmatch(r"(\d+) , (\d+)", _keys(words, index + 1, 3))
    if found and not is_thousands(*words[index + 1 : index + 4]):
        place = words[index + 1].start, words[index + 3].end
        return replace(place, f"{found[2]} OFFSET {found[1]}", "LIMIT skip, count is written with OFFSET")
    return None


def _fetch(words: list[Word], index: int) -> Repair | None:
    pattern = r"(?:OFFSET (\d+) ROWS? )?FETCH (?:FIRST|NEXT) (\d+) ROWS? ONLY|OFFSET (\d+) LIMIT (\d+)\b"
    if not (found := re.match(pattern, _keys(words, index, 8))):
        return None
    skip, count = found[1] or found[3], found[2] or found[4]
    place = words[index].start, words[index + found[0].count(" ")].end
    return replace(
        place, f"LIMIT {count}{f' OFFSET {skip}' if skip else ''}", "rows are counted off with LIMIT"
    )


def _rollup(words: list[Word], index: int) -> Repair | None:
    if at(words, index + 1).key != "BY":
        return None
    for i in level(words, index + 2):
        if _keys(words, i, 2) == "WITH ROLLUP":
            start = words[index + 2].start
            edits = (start, start, "ROLLUP ("), (words[i - 1].end, words[i + 1].end, ")")
            return Repair("WITH ROLLUP is written ROLLUP (…)", edits)
        if words[i].key in ("GROUP", "SELECT"):
            break
    return None


def _interval(words: list[Word], index: int) -> Repair | None:
    amount, after = at(words, index + 1), at(words, index + 2)
    if amount.kind == "string" and not unit_named(after.text):
        found = re.fullmatch(r"\s*([-+]?\d+)\s*([a-zA-Z]+)\s*", amount.text[1:-1])
        if not found or not (unit := unit_named(found[2])):
            raise Mistake(
                f"INTERVAL {amount.text[:40]} is not valid. Give a whole number and one unit: INTERVAL 7 DAY."
            )
        return replace((amount.start, amount.end), f"{found[1]} {unit}", _INTERVAL)
    after = at(words, index + 3) if amount.text in ("-", "+", "@") else after
    spelling = after.key.strip("'\"")
    if (
        after.key not in UNITS
        and spelling.removesuffix("S") in UNITS
        and amount.text not in ("(", ")", ",", ">")
    ):
        return replace((after.start, after.end), spelling.removesuffix("S"), _INTERVAL)
    return None


def _substring(words: list[Word], index: int) -> Repair | None:
    inside = _inside(words, index)
    marks = [i for i, word in enumerate(inside) if word.key in ("FROM", "FOR")]
    # From a string it is a search by pattern, and before the first character the dialects count differently.
    if (
        not marks
        or inside[marks[0]].key != "FROM"
        or not re.fullmatch(r"[1-9]\d*", at(inside, marks[0] + 1).text)
    ):
        return None
    edits = tuple((inside[i - 1].end, inside[i].end, ",") for i in marks)
    return Repair("SUBSTRING takes its arguments with commas", edits)


def _quantifier(words: list[Word], index: int) -> Repair | None:
    operator = [word for word in words[max(index - 2, 0) : index] if word.text in ("<", ">", "=", "!")]
    if at(words, index + 1).text != "(" or at(words, index - 1) not in operator:
        return None
    written = "".join(word.text for word in operator), words[index].key == "ALL"
    twin = {("=", False): "IN", ("<>", True): "NOT IN", ("!=", True): "NOT IN"}.get(written)
    if not twin or at(words, index + 2).kind == "string":
        raise Mistake("BigQuery has no ANY or ALL after a comparison. Use IN (…), EXISTS, MIN or MAX.")
    listed = "" if at(words, index + 2).key in ("SELECT", "WITH") else " UNNEST"
    place = words[index - len(operator) - 1].end, words[index].end
    return replace(place, f" {twin}{listed}", f"{written[0]} {words[index].key} is written {twin}{listed}")


def _inside(words: list[Word], index: int) -> list[Word]:
    """The arguments of a call, less what is in deeper brackets."""
    return [words[i] for i in level(words, index + 2)] if at(words, index + 1).text == "(" else []


def _type_name(words: list[Word], index: int) -> Repair | None:
    if words[index].key == "TRY_CAST" and at(words, index + 1).text == "(":
        return replace((words[index].start, words[index].end), "SAFE_CAST", "TRY_CAST is written SAFE_CAST")
    inside = _inside(words, index)
    written = inside[max((i + 1 for i, word in enumerate(inside) if word.key == "AS"), default=len(inside)) :]
    if not (own := _TYPES.get("".join(word.key for word in written))):
        return None
    name = " ".join(word.key for word in written)
    return replace((written[0].start, written[-1].end), own, f"{name} is called {own}")


def _amount(words: list[Word], index: int) -> Repair | None:
    """DATE_ADD(x, 7 DAY), and a plural after an amount that is an expression."""
    inside = _inside(words, index)
    commas = [i for i, word in enumerate(inside) if word.text == ","]
    amount = inside[commas[0] + 1 :] if len(commas) == 1 else []
    unit = at(amount, len(amount) - 1).key.removesuffix("S")
    if len(amount) < 2 or unit not in UNITS or not (amount[-2].kind == "name" or amount[-2].text == ")"):
        return None
    if amount[0].key != "INTERVAL":
        return replace((amount[0].start, amount[0].start), "INTERVAL ", _INTERVAL)
    plural = len(amount) > 2 and amount[-1].key != unit
    return replace((amount[-1].start, amount[-1].end), unit, _INTERVAL) if plural else None


def _equals(words: list[Word], index: int) -> Repair:
    return replace((words[index].start, words[index].end), "=", "== is written =")


def _no_lock(words: list[Word], index: int) -> Repair | None:
    if _keys(words, index, 4) != "WITH ( NOLOCK )":
        return None
    return replace((words[index].start, words[index + 3].end), "", "BigQuery takes no locks to read")


def _unnest_alias(words: list[Word], index: int) -> Repair | None:
    """UNNEST(a) AS t(k) names a table and its column. In BigQuery the alias names the item."""
    if not (inside := _inside(words, index)):
        return None
    start = max(level(words, index + 2)) + 2
    start += at(words, start).key == "AS"
    table, opening, item, closing = (at(words, start + i) for i in range(4))
    if table.kind != "name" or table.key in RESERVED or opening.text != "(" or item.kind != "name":
        return None
    if table.key in ("PIVOT", "UNPIVOT"):
        return None
    used = table.key != item.key and sum(word.key == table.key for word in words) > 1
    if used or closing.text != ")" or any(word.text == "," for word in inside):
        raise Mistake("UNNEST takes one array, and one name for its item: UNNEST(array) AS item.")
    return replace((table.start, closing.end), item.text, "the alias of UNNEST names its item")


_RULES: dict[str, Callable[[list[Word], int], Repair | None]] = {
    **dict.fromkeys(_SET_OPERATORS, _set_operator),
    **dict.fromkeys(("ALL", "ANY", "SOME"), _quantifier),
    **dict.fromkeys(("CAST", "SAFE_CAST", "TRY_CAST"), _type_name),
    **{f"{kind}_{verb}": _amount for kind in MOMENTS for verb in ("ADD", "SUB")},
    "==": _equals,
    "FETCH": _fetch,
    "GROUP": _rollup,
    "INTERVAL": _interval,
    "LIMIT": _limit,
    "OFFSET": _fetch,
    "SUBSTRING": _substring,
    "TOP": _top,
    "UNNEST": _unnest_alias,
    "WITH": _no_lock,
}
