"""From text to the syntax tree of one query, in bounded time."""

from itertools import accumulate, islice, pairwise

from sqlglot import exp
from sqlglot.dialects.bigquery import BigQuery
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from agents.analytics.sql.grammar import QueryParser
from agents.analytics.sql.hints import SEE_THE_TABLES
from agents.analytics.sql.words import NESTING, Word, scan
from agents.errors import Mistake, Refused

MAX_BYTES = 100_000
MAX_WORDS = 25_000
MAX_COLUMNS = 10_000
MAX_DEPTH = 32
MAX_CHAIN = 1000
MAX_PIPES = 100
TOO_COMPLEX = "The query is nested too deeply to check. Flatten it, for example with WITH."
READ_ONLY = "Only a query that reads can run here"
ONE_SELECT = "Send one SELECT."
_NO_VARIABLES = "Write each value in the query, or name it in a WITH clause."
_INSTEAD = {
    "DECLARE": _NO_VARIABLES,
    "SET": _NO_VARIABLES,
    "SHOW": SEE_THE_TABLES,
    "DESCRIBE": SEE_THE_TABLES,
}

_STATEMENT_WORDS = frozenset(
    """ALTER ANALYZE ASSERT ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT COPY CREATE DECLARE DELETE DESCRIBE
    DETACH DROP EXECUTE EXPLAIN EXPORT FOR FORCE GRANT IF IMPORT INSERT INSTALL LOAD LOOP MERGE PRAGMA
    PREPARE RAISE REPEAT RESET REVOKE ROLLBACK SET SHOW SUMMARIZE TRUNCATE UNDROP UPDATE USE VACUUM
    WHILE""".split()  # noqa: SIM905
)
_CHAINS = frozenset(("+", "-", "*", "/", "%", "|", "&", "^", "::", "->", "->>", ".", "["))
_ENDS_A_CHAIN = frozenset((",", "AND", "OR", "SELECT", "WHEN"))


class BadSyntax(Mistake):
    """The text cannot be read as SQL."""


def check_size(sql: str) -> None:
    if len(sql) > MAX_BYTES or len(sql.encode(errors="replace")) > MAX_BYTES:
        raise Refused(f"The query is longer than {MAX_BYTES // 1000} kB. Shorten it.")
    if not "".join(sql.split()).isprintable() and (odd := _unreadable(sql)) is not None:
        raise Mistake(f"The query has an invalid character {place_of(sql, odd)}. Remove it.")


def split(sql: str) -> list[Word]:
    """The words, less comments. This is far cheaper than parsing, so what is absurd ends here."""
    check_size(sql)
    words = list(islice((word for word in scan(sql) if word.kind != "comment"), 2 * MAX_WORDS))
    if len(words) == 2 * MAX_WORDS or sum(word.text != "," for word in words) > MAX_WORDS:
        raise Refused(f"The query has more than {MAX_WORDS:,} words and symbols. Shorten it.")
    if max(accumulate(NESTING.get(word.text, 0) for word in words), default=0) > MAX_DEPTH:
        raise Refused(TOO_COMPLEX)
    if max(accumulate(words, _chained, initial=0)) > MAX_CHAIN:
        raise Refused(TOO_COMPLEX)
    if sum(word.text == "," and after.text.isidentifier() for word, after in pairwise(words)) > MAX_COLUMNS:
        raise Refused(f"The query lists more than {MAX_COLUMNS:,} names. Shorten it.")
    return words


def _chained(length: int, word: Word) -> int:
    """Each operator in `a + b + c` nests the tree one level deeper."""
    return 0 if word.key in _ENDS_A_CHAIN else length + (word.text in _CHAINS)


def tokenize(sql: str) -> list[Token]:
    """The tokens of the one statement, without its semicolons."""
    tokenizer = BigQuery().tokenizer()
    try:
        tokens = tokenizer.tokenize(sql)
    except TokenError:
        rest = sql[tokenizer.tokens[-1].end + 1 :] if tokenizer.tokens else sql
        where = place_of(sql, len(sql) - len(rest.lstrip()))
        raise BadSyntax(f"Syntax error {where}: a quote or comment is not closed, or is malformed.") from None
    while tokens and tokens[-1].token_type is TokenType.SEMICOLON:
        tokens.pop()
    if not tokens:
        raise Mistake("There is no query to run.")
    if (word := tokens[0].text.upper().partition(" ")[0]) in _STATEMENT_WORDS:
        instead = _INSTEAD.get(word, ONE_SELECT)
        raise Refused(f"{READ_ONLY}, and {word} is not one. Nothing was changed. {instead}")
    if any(token.token_type is TokenType.SEMICOLON for token in tokens):
        raise Refused("Only one query can run at a time. Send each statement alone, or join them with WITH.")
    # The parser copies the query so far at each pipe operator.
    if sum(token.token_type is TokenType.PIPE_GT for token in tokens) > MAX_PIPES:
        raise Refused(f"The query has more than {MAX_PIPES} pipe operators. Split it up.")
    return tokens


def parse(sql: str, tokens: list[Token]) -> exp.Expr:
    # The parser backtracks, on some nestings exponentially. Counting the nodes that it builds bounds that.
    parser = QueryParser(max_nodes=10_000 + len(tokens))
    try:
        tree = parser.parse(tokens, sql)[0]
    except ParseError as error:
        if parser.exhausted or isinstance(error.__cause__, RecursionError):
            raise Refused(TOO_COMPLEX) from None
        raise BadSyntax(_syntax_error(error)) from None
    except (AssertionError, AttributeError, LookupError, TokenError, TypeError, ValueError):
        # sqlglot raises these for some malformed calls, such as a function without its arguments.
        raise BadSyntax(
            f"Syntax error {place_of(sql, parser.offset)}. Check the arguments before it."
        ) from None
    if tree is None:
        raise Mistake("There is no query to run.")
    _check_nothing_lost(sql, tree, parser.table_spans)
    return tree


def _check_nothing_lost(sql: str, tree: exp.Expr, table_spans: list[range]) -> None:
    """sqlglot reads some clauses and then drops them. The guard must see every table that the text names."""
    kept = {node.meta.get("start") for node in tree.find_all(exp.Identifier, exp.Func)}
    for span in table_spans:
        if kept.isdisjoint(span):
            raise Mistake(
                f"The table {place_of(sql, span.start)} is in a place that cannot be checked. Move it."
            )


def _unreadable(sql: str) -> int | None:
    return next((i for i, char in enumerate(sql) if char == "\0" or "\ud800" <= char <= "\udfff"), None)


def place_of(sql: str, offset: int) -> str:
    before = sql[:offset].split("\n")
    return f"at line {len(before)}, column {len(before[-1]) + 1}"


def _syntax_error(error: ParseError) -> str:
    if not error.errors:
        return "Syntax error: the query cannot be read as BigQuery SQL."
    first = error.errors[0]
    near = " ".join(first["highlight"].split())[:40]
    column = max(first["col"] - len(first["highlight"]) + 1, 1)
    cause = first["description"].partition(" but got")[0].rstrip(".")
    hint = "" if "<" in cause or cause.startswith("Invalid expression") else f": {cause[:100]}"
    return f"Syntax error at line {first['line']}, column {column}, near `{near}`{hint}."
