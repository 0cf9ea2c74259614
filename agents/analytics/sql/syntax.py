"""Syntax that sqlglot reads and BigQuery does not, and that has no one repair."""

import re
from collections.abc import Iterable
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from agents.analytics.sql.grammar import called, span
from agents.analytics.sql.parser import BadSyntax
from agents.analytics.sql.reading import Reading
from agents.analytics.sql.words import NESTING, NOTHING, Word, at, is_thousands
from agents.errors import Mistake, Refused

_FOREIGN: dict[type[exp.Expr], str] = {
    exp.ArrayContainsAll: "@>; use x IN UNNEST(array)",
    exp.ArrayOverlaps: "&&; use AND, or x IN UNNEST(array)",
    exp.Escape: "ESCAPE; in a raw string, a backslash escapes % and _",
    exp.Fetch: "FETCH; use LIMIT",
    exp.Glob: "GLOB; use LIKE",
    exp.JSONBExtract: "#>; use JSON_QUERY",
    exp.JSONExtract: "->; use JSON_QUERY",
    exp.JSONExtractScalar: "->>; use JSON_VALUE",
    exp.SimilarTo: "SIMILAR TO; use REGEXP_CONTAINS",
    exp.Slice: "slices; use ARRAY_SLICE",
    exp.Values: "VALUES in a query; use UNNEST([STRUCT(…), …])",
}
_ARGUMENTS = {
    **dict.fromkeys(
        ("ABS", "ARRAY_LENGTH", "AVG", "COUNT", "COUNTIF", "LENGTH", "LOWER", "MAX", "MIN", "SUM"), 1
    ),
    **dict.fromkeys(("DIV", "IFNULL", "MOD", "NULLIF", "REGEXP_CONTAINS", "SAFE_DIVIDE", "STRPOS"), 2),
    **dict.fromkeys(("REGEXP_REPLACE", "REPLACE"), 3),
}
_NEED_A_WINDOW = frozenset(
    """CUME_DIST DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTH_VALUE NTILE PERCENT_RANK RANK
    ROW_NUMBER""".split()  # noqa: SIM905
)
_CLAUSES = ("SELECT", "JOIN", "WHERE", "GROUP BY", "HAVING", "QUALIFY", "ORDER BY", "LIMIT")
_CONDITIONS = ("ON", "WHERE", "HAVING", "QUALIFY")


def check_characters(words: list[Word]) -> None:
    """What sqlglot and BigQuery read differently.

    To sqlglot `{# … #}` is a comment, and a backspace is part of a name. To BigQuery `@{` starts a hint,
    and a backspace is a space.
    """
    for index, word in enumerate(words):
        if word.kind == "name":
            continue
        if word.text == "{":
            name = at(words, index + 1)
            if name.kind == "name" and at(words, index + 2).text == "}":
                raise Mistake(f"`{{{name.text[:40]}}}` is a placeholder. Write its value in the query.")
            raise Refused("Braces, as in a hint or a template, cannot be checked. Remove them.")
        if word.kind == "unclosed":
            raise BadSyntax("Syntax error: a quote is not closed on its line. For more lines, use three.")
        if word.kind == "symbol" and not "!" <= word.text[0] <= "~":
            raise Mistake(f"The character U+{ord(word.text[0]):04X} is not SQL. Remove it.")
        if word.kind == "quoted" and "\\" in re.sub(r"\\[\\`]", "", word.text):
            raise Refused("An escape in backticks cannot be checked. Write the character itself.")


def check_same_code(sql: str, words: list[Word], tokens: list[Token]) -> None:
    """The guard sees sqlglot's tokens, but BigQuery gets the text, which `words` splits as BigQuery does."""
    ours = _joined(word.text for word in words).rstrip(";")
    theirs = _joined(_spaced(sql, t) if " " in t.text else sql[t.start : t.end + 1] for t in tokens)
    if ours != theirs:
        raise Refused(
            "It is not clear where a comment or a string ends. Remove comments, or simplify quotes."
        )


def _spaced(sql: str, token: Token) -> str:
    """ORDER BY is one token, even with a comment in the middle."""
    return token.text.replace(" ", "") if sql[token.end].isalpha() else sql[token.start : token.end + 1]


def _joined(texts: Iterable[str]) -> str:
    """With a mark where each string or quoted name ends."""
    return "".join(f"{text}\0" if text[-1:] in "'\"`" else text for text in texts).upper()


def check_syntax(node: exp.Expr, query: Reading) -> None:
    lacks = _FOREIGN.get(type(node))
    if isinstance(node, exp.Distinct) and node.args.get("on"):
        lacks = "DISTINCT ON; use QUALIFY ROW_NUMBER() OVER (PARTITION BY … ORDER BY …) = 1"
    elif isinstance(node, exp.WithinGroup):
        joins = called(node.this) in ("ARRAY_AGG", "LISTAGG", "STRING_AGG")
        name = "ARRAY_AGG(x" if called(node.this) == "ARRAY_AGG" else "STRING_AGG(x, ','"
        lacks = "WITHIN GROUP; use " + (
            f"{name} ORDER BY y)" if joins else "PERCENTILE_CONT(x, 0.5) OVER (…)"
        )
    elif isinstance(node, exp.AtTimeZone) and not isinstance(node.parent, exp.Extract | exp.Cast):
        lacks = "AT TIME ZONE outside EXTRACT; use DATETIME(timestamp, zone)"
    elif isinstance(node, exp.Offset) and node.parent and not node.parent.args.get("limit"):
        lacks = "OFFSET without LIMIT"
    elif called(node) == "UNNEST" and not isinstance(node.parent, exp.Any | exp.All):
        lacks = "UNNEST in a select list; join it: FROM t, UNNEST(array) AS item"
    elif isinstance(node, exp.TableAlias) and node.columns and not isinstance(node.parent, exp.Unnest):
        lacks = "list of columns after a table's name; name them with AS in its SELECT"
    elif isinstance(node, exp.Join) and _lacks_condition(node, query):
        lacks = "JOIN without ON or USING; for every pair of rows, write CROSS JOIN"
    if lacks:
        raise Mistake(f"BigQuery has no {lacks}")


def _lacks_condition(join: exp.Join, query: Reading) -> bool:
    """Read from the words, because sqlglot calls such a join a cross join."""
    place = span(join.this) if isinstance(join.this, exp.Table) else None
    if not place or join.args.get("on") or join.args.get("using"):
        return False
    index = query.index(place[0])
    nested = join.this.args.get("joins")
    return (
        not nested and at(query.words, index - 1).key == "JOIN" and at(query.words, index - 2).key != "CROSS"
    )


def check_set_operators(words: list[Word]) -> None:
    """Read from the words, because sqlglot gives them an order."""
    levels: list[set[tuple[str, str]]] = [set()]
    for word, after in pairwise(words):
        if word.text == "(":
            levels.append(set())
        elif word.text == ")" and len(levels) > 1:
            levels.pop()
        elif word.key in ("UNION", "INTERSECT", "EXCEPT") and after.key in ("ALL", "DISTINCT"):
            levels[-1].add((word.key, after.key))
            if len(levels[-1]) > 1:
                raise Mistake("Different set operators need parentheses, to say which comes first.")


def check_clause_order(words: list[Word]) -> None:
    """Read from the words, because sqlglot takes clauses in any order."""
    latest = [""]  # at each level of brackets; empty where no SELECT has begun, as in a call
    for before, word, after in zip([NOTHING, *words], words, [*words[1:], NOTHING], strict=False):
        clause = f"{word.key} BY" if after.key == "BY" else word.key
        if word.text == "(":
            latest.append("")
        elif word.text == ")" and len(latest) > 1:
            latest.pop()
        elif clause not in _CLAUSES or before.text in (".", "@"):
            continue
        elif clause == "SELECT":
            latest[-1] = clause
        elif latest[-1]:
            if _CLAUSES.index(clause) < _CLAUSES.index(latest[-1]):
                raise BadSyntax(f"Syntax error: {clause} must come before {latest[-1]}.")
            latest[-1] = clause


def check_commas(words: list[Word]) -> None:
    """Before the parse, because sqlglot takes what follows the comma in `n > 1,000` for a table."""
    latest = [""]  # the clause at each level of brackets
    for before, word, after in zip([NOTHING, *words], words, [*words[1:], NOTHING], strict=False):
        if NESTING.get(word.text) == 1:
            latest.append("")
        elif word.text in NESTING and len(latest) > 1:
            latest.pop()
        elif word.key in ("SELECT", "BY", "LIMIT", *_CONDITIONS) and before.text not in (".", "@"):
            latest[-1] = word.key
        elif (before.text, word.text) == ("|", ">"):
            latest[-1] = ""
        elif latest[-1] in ("LIMIT", *_CONDITIONS) and is_thousands(before, word, after):
            skip = f" To skip rows, write LIMIT {after.text} OFFSET {before.text}."
            raise Mistake(
                f"Syntax error near `{before.text},{after.text}`: write a number without commas."
                + (skip if latest[-1] == "LIMIT" and after.text[0] != "0" else "")
            )
        elif latest[-1] in _CONDITIONS and word.text == "," and _is_value(before) and _is_value(after):
            raise Mistake(
                f"Syntax error near `{before.text[:40]},`: a list of values is written IN (a, b), "
                "and a decimal with a point."
            )


def check_with_commas(words: list[Word]) -> None:
    """Before the parse, which would blame the SELECT that follows."""
    for index in (index for index, word in enumerate(words) if word.text == ")"):
        first, second, third = (at(words, index + step) for step in (1, 2, 3))
        if (first.text, second.key) == (",", "SELECT"):
            raise BadSyntax("Syntax error: remove the comma before SELECT, or put that subquery in brackets.")
        if first.kind == "name" and (second.key, third.text) == ("AS", "("):
            raise BadSyntax(f"Syntax error: a comma is missing before `{first.text[:40]} AS`.")


def _is_value(word: Word) -> bool:
    return word.kind == "string" or word.text.isdigit()


def check_punctuation(words: list[Word]) -> None:
    """sqlglot passes over an item that is missing from a list, and some brackets that are never closed."""
    if sum(NESTING.get(word.text, 0) for word in words):
        raise BadSyntax("Syntax error: a bracket is not closed. Is the query cut off?")
    selecting = True
    for before, word, after in zip([NOTHING, *words], words, [*words[1:], NOTHING], strict=False):
        selecting = word.key == "SELECT" or (selecting and word.key not in ("FROM", "BY"))
        empty = word.key in (",", "(", "BY", "SELECT") and after.key == ","
        dangling = (
            word.key == "," and after.key in ("", ";", "WHERE", "GROUP", "ORDER", "LIMIT") and not selecting
        )
        cut = word.key in ("AS", "BY", "ON") and after.key in ("", ";", "FROM") and before.key != "."
        if empty or dangling or cut or (before.key, word.key, after.key) == ("IN", "(", ")"):
            raise BadSyntax(f"Syntax error: something is missing after `{before.text[:40]} {word.text}`.")


def check_arguments(call: exp.Anonymous) -> None:
    name, given = called(call), call.expressions
    if any(isinstance(argument, exp.Alias) for argument in given):
        raise BadSyntax(f"Syntax error: an argument of {name} cannot have an alias.")
    if name in _NEED_A_WINDOW and not call.find_ancestor(exp.Window):
        raise Mistake(f"{name} needs a window; add OVER (ORDER BY …) after its brackets")
    count = (
        len(given[0].expressions) if len(given) == 1 and isinstance(given[0], exp.Distinct) else len(given)
    )
    if _ARGUMENTS.get(name, count) != count:
        raise Mistake(f"{name} takes {_ARGUMENTS[name]} argument{'s' * (_ARGUMENTS[name] > 1)}, not {count}")
