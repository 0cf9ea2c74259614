"""From text to the syntax tree of one query, in bounded time.

The tree stays close to the text: a call keeps its name and arguments as written, and an expression knows its
place. sqlglot would turn both NOW() and CURRENT_TIMESTAMP() into one node, and drop arguments.
"""

from collections.abc import Callable
from itertools import accumulate, islice, pairwise
from typing import Any

from sqlglot import exp
from sqlglot.dialects.bigquery import BigQuery
from sqlglot.errors import ParseError, TokenError
from sqlglot.parser import Parser
from sqlglot.parsers.bigquery import BigQueryParser
from sqlglot.tokenizer_core import Token, TokenType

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

_STATEMENT_WORDS = frozenset(
    """ALTER ANALYZE ASSERT ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT COPY CREATE DECLARE DELETE DESCRIBE
    DETACH DROP EXECUTE EXPLAIN EXPORT FOR FORCE GRANT IF IMPORT INSERT INSTALL LOAD LOOP MERGE PRAGMA
    PREPARE RAISE REPEAT RESET REVOKE ROLLBACK SET SHOW SUMMARIZE TRUNCATE UNDROP UPDATE USE VACUUM
    WHILE""".split()  # noqa: SIM905
)
_CHAINS = frozenset(("+", "-", "*", "/", "%", "|", "&", "^", "::", "->", "->>", ".", "["))
_ENDS_A_CHAIN = frozenset((",", "AND", "OR", "SELECT", "WHEN"))
# Calls with a syntax of their own.
_SPECIAL_CALLS = ("ARRAY", "CAST", "EXTRACT", "GROUP_CONCAT", "POSITION", "SAFE_CAST")
_TYPE_CALLS = ("BOOL", "DATE", "DATETIME", "FLOAT64", "INT64", "STRING", "TIME", "TIMESTAMP")
_AROUND_A_CALL = (exp.Window, exp.Filter, exp.IgnoreNulls, exp.RespectNulls, exp.WithinGroup)
_INFIX = (exp.Binary, exp.Predicate, exp.Not, exp.AtTimeZone)
_PipeOperator = Callable[[Any, exp.Select], Any]


def check_size(sql: str) -> None:
    if len(sql) > MAX_BYTES or len(sql.encode(errors="replace")) > MAX_BYTES:
        raise Refused(f"The query is longer than {MAX_BYTES // 1000} kB. Shorten it.")
    if not "".join(sql.split()).isprintable() and (odd := _unreadable(sql)) is not None:
        raise Mistake(f"The query has an invalid character {_at(sql, odd)}. Remove it.")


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


def span(node: exp.Expr) -> tuple[int, int] | None:
    """Where an expression, or a table's name, starts and ends in the text."""
    found: tuple[int, int] | None = node.meta_get("span")
    return found


def called(node: exp.Expr | None) -> str:
    """The name of a call as it was written, in upper case. Empty for any other node."""
    if isinstance(node, exp.Anonymous):
        return node.name.upper()
    return str(node.meta_get("called") or "") if node else ""


def tokenize(sql: str) -> list[Token]:
    """The tokens of the one statement, without its semicolons."""
    tokenizer = BigQuery().tokenizer()
    try:
        tokens = tokenizer.tokenize(sql)
    except TokenError:
        rest = sql[tokenizer.tokens[-1].end + 1 :] if tokenizer.tokens else sql
        where = _at(sql, len(sql) - len(rest.lstrip()))
        raise Mistake(f"Syntax error {where}: a quote or comment is not closed, or is malformed.") from None
    while tokens and tokens[-1].token_type is TokenType.SEMICOLON:
        tokens.pop()
    if not tokens:
        raise Mistake("There is no query to run.")
    if (word := tokens[0].text.upper().partition(" ")[0]) in _STATEMENT_WORDS:
        raise Refused(f"{READ_ONLY}, and {word} is not one. Nothing was changed.")
    if any(token.token_type is TokenType.SEMICOLON for token in tokens):
        raise Refused("Only one query can run at a time. Send each statement alone, or join them with WITH.")
    # The parser copies the query so far at each pipe operator.
    if sum(token.token_type is TokenType.PIPE_GT for token in tokens) > MAX_PIPES:
        raise Refused(f"The query has more than {MAX_PIPES} pipe operators. Split it up.")
    return tokens


def parse(sql: str, tokens: list[Token]) -> exp.Expr:
    # The parser backtracks, on some nestings exponentially. Counting the nodes that it builds bounds that.
    parser = _Parser(max_nodes=10_000 + len(tokens))
    try:
        tree = parser.parse(tokens, sql)[0]
    except ParseError as error:
        if parser.exhausted or isinstance(error.__cause__, RecursionError):
            raise Refused(TOO_COMPLEX) from None
        raise Mistake(_syntax_error(error)) from None
    except (AssertionError, AttributeError, LookupError, TokenError, TypeError, ValueError):
        # sqlglot raises these for some malformed calls, such as a function without its arguments.
        raise Mistake(f"Syntax error {_at(sql, parser.offset)}. Check the arguments before it.") from None
    if tree is None:
        raise Mistake("There is no query to run.")
    _check_nothing_lost(sql, tree, parser.table_spans)
    return tree


def _check_nothing_lost(sql: str, tree: exp.Expr, table_spans: list[range]) -> None:
    """sqlglot reads some clauses and then drops them. The guard must see every table that the text names."""
    kept = {node.meta.get("start") for node in tree.find_all(exp.Identifier, exp.Func)}
    for span in table_spans:
        if kept.isdisjoint(span):
            raise Mistake(f"The table {_at(sql, span.start)} is in a place that cannot be checked. Move it.")


def _unreadable(sql: str) -> int | None:
    return next((i for i, char in enumerate(sql) if char == "\0" or "\ud800" <= char <= "\udfff"), None)


def _at(sql: str, offset: int) -> str:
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


def _as_input(query: exp.Select) -> exp.Select:
    """sqlglot folds a pipe operator into the query before it, which can overwrite that query's clauses.

    A table in a lost clause would escape the guard, so such a query becomes a subquery first.
    """
    plain = all(isinstance(item, exp.Star) and not any(item.args.values()) for item in query.expressions)
    clauses = {name for name, value in query.args.items() if value}
    if plain and clauses <= {"expressions", "from_", "joins", "where", "with_"}:
        return query
    return _select_from(query, None)


def _select_from(query: exp.Select, alias: exp.TableAlias | None) -> exp.Select:
    ctes = query.args.get("with_")
    query.set("with_", None)
    source = exp.From(this=exp.Subquery(this=query, alias=alias))
    return exp.Select(expressions=[exp.Star()], from_=source, with_=ctes)


def _isolated(operator: _PipeOperator) -> _PipeOperator:
    return lambda parser, query: operator(parser, _as_input(query))


class _Parser(BigQueryParser):
    FUNCTIONS = {"STRUCT": BigQueryParser.FUNCTIONS["STRUCT"]}
    FUNCTION_PARSERS = {
        **{name: read for name, read in BigQueryParser.FUNCTION_PARSERS.items() if name in _SPECIAL_CALLS},
        "GROUP_CONCAT": lambda self: self.group_concat(),
    }
    EXTRACT_FUNCTIONS = {}
    RANGE_PARSERS = {
        **BigQueryParser.RANGE_PARSERS,
        TokenType.TILDE: BigQueryParser.RANGE_PARSERS[TokenType.RLIKE],  # PostgreSQL's, read to be repaired
    }
    PIPE_SYNTAX_TRANSFORM_PARSERS = {
        name: _isolated(operator)
        for name, operator in {
            **BigQueryParser.PIPE_SYNTAX_TRANSFORM_PARSERS,
            "AS": lambda parser, query: parser.pipe_as(query),
            "SET": lambda parser, query: parser.pipe_set(query),
            "DROP": lambda parser, query: parser.pipe_drop(query),
        }.items()
    }

    def __init__(self, max_nodes: int) -> None:
        super().__init__(dialect=BigQuery(), max_nodes=max_nodes)
        self.table_spans: list[range] = []

    @property
    def exhausted(self) -> bool:
        return self._node_count > self.max_nodes

    @property
    def offset(self) -> int:
        return self._prev.start

    def pipe_as(self, query: exp.Select) -> exp.Select:
        return _select_from(query, self._parse_table_alias())

    def pipe_set(self, query: exp.Select) -> exp.Select:
        self._advance()
        changes = self._parse_csv(self._pipe_assignment)
        return query.select(exp.Star(replace=changes), append=False, copy=False)

    def pipe_drop(self, query: exp.Select) -> exp.Select:
        self._advance()
        return query.select(exp.Star(except_=self._parse_csv(self._parse_column)), append=False, copy=False)

    def group_concat(self) -> exp.GroupConcat:
        """MySQL's, read to be repaired."""
        value = self._parse_lambda()
        separator = self._parse_string() if self._match_text_seq("SEPARATOR") else None
        if self._match(TokenType.COMMA):
            self.raise_error("Use STRING_AGG(value, separator)")
        return self.expression(exp.GroupConcat(this=value, separator=separator))

    def _pipe_assignment(self) -> exp.Alias:
        name = self._parse_id_var()
        if not self._match(TokenType.EQ):
            self.raise_error("Expecting =")
        return self.expression(exp.Alias(this=self._parse_disjunction(), alias=name))

    def _parse_table_parts(self, *args: Any, **kwargs: Any) -> Any:
        start = self._curr.start
        table = super()._parse_table_parts(*args, **kwargs)
        if table:
            self.table_spans.append(range(start, self._prev.end + 1))
        return self._placed(start, table)

    def _placed(self, start: int, node: Any) -> Any:
        if node is not None:
            node.meta["span"] = (start, self._prev.end + 1)
        return node

    def validate_expression(self, expression: Any, args: list[Any] | None = None) -> Any:
        first = expression.this if isinstance(expression, _INFIX) else None
        if isinstance(first, exp.Expr) and (place := span(first)):
            self._placed(place[0], expression)
        return super().validate_expression(expression, args)

    def _parse_unary(self) -> Any:
        return self._placed(self._curr.start, super()._parse_unary())

    def _parse_disjunction(self) -> Any:
        return self._placed(self._curr.start, super()._parse_disjunction())

    def _parse_in(self, this: exp.Expr | None, alias: bool = False) -> Any:
        node, place = super()._parse_in(this, alias), span(this) if this else None
        return self._placed(place[0], node) if place else node

    def _parse_lambda(self, alias: bool = False) -> Any:
        return self._placed(self._curr.start, super()._parse_lambda(alias))

    def _parse_function_call(self, *args: Any, **kwargs: Any) -> Any:
        name = self._curr
        call = whole = super()._parse_function_call(*args, **kwargs)
        while isinstance(call, _AROUND_A_CALL):
            call = call.this
        if call is not None:
            call.meta["from"] = name.start
            if name.text.upper() in _SPECIAL_CALLS:
                call.meta["called"] = name.text.upper()
        return whole

    def _parse_types(self, check_func: bool = False, *args: Any, **kwargs: Any) -> Any:
        # Trying DATE(…) as a type first would double the time at each level of nesting.
        if (
            check_func
            and self._next.token_type is TokenType.L_PAREN
            and self._curr.text.upper() in _TYPE_CALLS
        ):
            return None
        return super()._parse_types(check_func, *args, **kwargs)

    def _parse_column_ops(self, this: exp.Expr | None) -> exp.Expr | None:
        # BigQuery's parser reads what follows SAFE. and NET. twice, to build nodes that are not wanted here.
        return Parser._parse_column_ops(self, this)

    def _parse_unnest(self, with_alias: bool = True) -> exp.Unnest | None:
        # BigQuery's parser works out the array's type here, again at each level of nesting.
        return Parser._parse_unnest(self, with_alias)

    def _parse_pipe_syntax_join(self, query: exp.Query) -> exp.Query | None:
        return super()._parse_pipe_syntax_join(_as_input(query) if isinstance(query, exp.Select) else query)

    def _build_pipe_cte(self, *args: Any, **kwargs: Any) -> exp.Select:
        query = super()._build_pipe_cte(*args, **kwargs)
        query.ctes[-1].meta["invented"] = True
        return query

    def _implicit_unnests_to_explicit(self, this: Any) -> Any:
        # sqlglot takes `alias.name` for an array even inside one pair of backticks, where it is a table.
        return this

    def _warn_unsupported(self) -> None:
        self.raise_error("Unsupported syntax")
