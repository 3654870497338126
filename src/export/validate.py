"""An input validator for the Kattis problem package format, written by `grader export`.

It reads an input from standard input, and exits with 42 if that is valid and with 43 if not. The end of this file
describes the problem's format. An argument names a subtask, whose constraints then apply too.

A scope is something that repeats: a block of lines, an array or a string. Scope 0 is the whole input, and has one row.
Variables and scopes are referred to by their positions in the format's lists. A real number is held as a whole number
of units of its last decimal, and a word or a character as its position among those allowed.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, Union

VALID, INVALID = 42, 43
LARGEST_VALUE = 10**30
WORD = re.compile(rb"[^ \t\r\n\f]*")
BLANKS = re.compile(rb"[ \t\r]*")
NUMBER = re.compile(rb"(-?)(0|[1-9][0-9]{0,35})(?:\.([0-9]+))?")
WHITE_SPACE = b" \t\r\n\f"

# The current value of each variable, or None if it has none.
Values = Sequence[Any]
Formula = Callable[[Values], Any]
Edges = Sequence[Sequence[int]]


class Invalid(Exception):
    pass


@dataclass
class Variable:
    name: str
    scope: int
    decimals: int = 0
    words: list[str] | None = None
    alphabet: str = ""


@dataclass
class Literal:
    text: str


@dataclass
class Value:
    variable: int


@dataclass
class Child:
    scope: int


Field = Union[Literal, Value, Child]


@dataclass
class Line:
    fields: list[Field]


@dataclass
class Choice:
    variable: int
    alternatives: list[list[Item]]


Item = Union[Line, Child, Choice]


class Index:
    """The row's number, counted from 1."""


@dataclass
class Previous:
    variable: int


@dataclass
class Parallel:
    """A value in the same row of an earlier scope."""

    variable: int


@dataclass
class Sum:
    scope: int
    uses: list[int]
    term: Formula


@dataclass
class Count:
    variable: int
    value: int


@dataclass
class Rule:
    text: str
    uses: list[int]
    holds: Formula


@dataclass
class TableRule:
    text: str
    holds: Callable[[Table, Values], bool]


@dataclass
class Scope:
    parent: int | None
    count: Formula
    count_uses: list[int]
    # If the input does not state the number of rows, this variable receives it.
    implicit_count: int | None
    terminator: list[str]
    stored: list[int]
    derived: list[tuple[int, Index | Previous | Parallel | Sum | Count]]
    rules: list[Rule]
    table_rules: list[TableRule]
    lines: list[Item] | None = None
    element: Field | None = None
    characters: int | None = None


@dataclass
class Format:
    variables: list[Variable]
    scopes: list[Scope]


@dataclass
class Table:
    """The rows of one scope: a column for each variable, and for each nested scope the tables of the rows that have one."""

    columns: dict[int, list[Any]]
    children: dict[int, dict[int, Table]] = field(default_factory=dict)
    rows: int = 0

    def values(self, variable: int) -> Iterator[Any]:
        yield from self.columns.get(variable, [])
        for tables in self.children.values():
            for table in tables.values():
                yield from table.values(variable)

    def key(self, key: Field, row: int) -> Any:
        if isinstance(key, Value):
            return self.columns[key.variable][row]
        table = self.children.get(key.scope, {}).get(row) if isinstance(key, Child) else None
        return tuple(next(iter(table.columns.values()))) if table and table.columns else None


class Reader:
    def __init__(self, form: Format, text: bytes) -> None:
        self.form, self.text, self.at, self.end = form, text, 0, len(text.rstrip(WHITE_SPACE))
        self.known: list[Any] = [None] * len(form.variables)

    def expected(self, what: str) -> Invalid:
        line = self.text.count(b"\n", 0, self.at) + 1
        return Invalid(f"line {line}: expected {what}")

    def end_of(self, pattern: re.Pattern[bytes]) -> int:
        found = pattern.match(self.text, self.at)
        return found.end() if found else self.at

    def is_at_line_end(self) -> bool:
        after = self.end_of(BLANKS)
        return after == len(self.text) or self.text[after] == 10

    def rest_of_line(self) -> bytes:
        end = self.text.find(b"\n", self.at)
        return self.text[self.at : end if end >= 0 else None]

    def words_ahead(self, most: int) -> list[bytes]:
        words: list[bytes] = []
        at = self.at
        while len(words) < most and at < len(self.text) and self.text[at] != 10:
            word = WORD.match(self.text, at)
            words.extend([word[0]] if word and word[0] else [])
            at = max(at + 1, word.end() if word else 0)
        return words

    def next_word(self) -> bytes:
        if self.at > 0 and self.text[self.at - 1] != 10 and self.text[self.at : self.at + 1] == b" ":
            self.at += 1
        word = self.text[self.at : self.end_of(WORD)]
        if not word:
            raise self.expected("a value, with one space between values")
        return word

    def table(self, number: int) -> Table:
        scope = self.form.scopes[number]
        count = scope.implicit_count
        if scope.lines is None or count is None or not self.is_used_inside(count, number):
            return self.rows(number)
        # The rows cannot be read without their number, as in a square grid, so each number is tried.
        start, known = self.at, self.known[:]
        for guess in range(self.text.count(b"\n", start) + 2):
            self.at, self.known = start, [*known[:count], guess, *known[count + 1 :]]
            try:
                table = self.rows(number)
            except Invalid:
                continue
            self.at, self.known = start, [*known[:count], table.rows, *known[count + 1 :]]
            return self.rows(number)
        raise self.expected("as many lines as each has values")

    def is_used_inside(self, count: int, block: int) -> bool:
        def is_inside(scope: Scope) -> bool:
            return scope.parent is not None and (scope.parent == block or is_inside(self.form.scopes[scope.parent]))

        return any(count in scope.count_uses and is_inside(scope) for scope in self.form.scopes)

    def rows(self, number: int) -> Table:
        scope = self.form.scopes[number]
        table = Table({variable: [] for variable in scope.stored})
        wanted = scope.count(self.known) if scope.implicit_count is None else None
        if scope.characters is not None:
            self.string(scope.characters, wanted, table)
        while scope.characters is None and (self.has_row(scope) if wanted is None else table.rows < wanted):
            start = self.at
            for variable in scope.stored:
                self.known[variable] = None
            if scope.element is not None:
                self.field(scope.element, table)
            else:
                self.items(scope.lines or [], table)
            table.rows += 1
            if self.at == start and (wanted is None or table.rows > len(self.text) + 1):
                raise self.expected("more input")
            for variable, column in table.columns.items():
                column.append(self.known[variable])
        if scope.implicit_count is not None:
            self.known[scope.implicit_count] = table.rows
        return table

    def has_row(self, scope: Scope) -> bool:
        is_array = scope.element is not None
        terminator = [word.encode() for word in scope.terminator]
        if terminator and self.words_ahead(len(terminator) + (not is_array)) == terminator:
            return False
        return not self.is_at_line_end() if is_array else self.at < self.end

    def items(self, items: list[Item], table: Table) -> None:
        for item in items:
            if isinstance(item, Line):
                for part in item.fields:
                    self.field(part, table)
                if not self.is_at_line_end():
                    raise self.expected("the end of the line")
                self.at = min(self.end_of(BLANKS) + 1, len(self.text))
            elif isinstance(item, Choice):
                self.known[item.variable] = self.alternative(item.alternatives)
                self.items(item.alternatives[self.known[item.variable]], table)
            else:
                self.field(item, table)

    def varies_in_width(self, part: Field) -> bool:
        if not isinstance(part, Child):
            return False
        characters = self.form.scopes[part.scope].characters
        return characters is None or " " in self.form.variables[characters].alphabet

    def alternative(self, alternatives: list[list[Item]]) -> int:
        """Of those whose literals match, prefers one with the right number of words, and then with more literals."""
        words, scores = self.words_ahead(len(self.text)), []
        for index, items in enumerate(alternatives):
            parts = items[0].fields if items and isinstance(items[0], Line) else []
            fixed = next((place for place, part in enumerate(parts) if self.varies_in_width(part)), len(parts))
            literals = [(place, part.text) for place, part in enumerate(parts[:fixed]) if isinstance(part, Literal)]
            if all(words[place : place + 1] == [text.encode()] for place, text in literals):
                scores.append((fixed < len(parts) or len(parts) == len(words), len(literals), index))
        if not scores:
            raise self.expected("one of the kinds of line that may come here")
        return max(scores)[2]

    def field(self, part: Field, table: Table) -> None:
        if isinstance(part, Child):
            table.children.setdefault(part.scope, {})[table.rows] = self.table(part.scope)
            return
        word = self.next_word()
        if isinstance(part, Value):
            variable = self.form.variables[part.variable]
            self.known[part.variable] = value_of(word, variable)
            if self.known[part.variable] is None:
                raise self.expected(variable.name)
        elif word != part.text.encode():
            raise self.expected(part.text)
        self.at += len(word)

    def string(self, characters: int, wanted: int | None, table: Table) -> None:
        variable, word = self.form.variables[characters], self.next_word()
        if " " in variable.alphabet:
            word = self.rest_of_line().rstrip(WHITE_SPACE)
        column = table.columns[characters] = [variable.alphabet.find(it) for it in word.decode(errors="replace")]
        table.rows = len(column)
        if -1 in column or wanted not in (None, table.rows):
            raise self.expected(f"{variable.name}, with the right characters and length")
        self.at += len(word)


def value_of(word: bytes, variable: Variable) -> int | None:
    if variable.words is not None:
        text = word.decode(errors="replace")
        return variable.words.index(text) if text in variable.words else None
    found = NUMBER.fullmatch(word)
    if not found or len(found[3] or b"") > variable.decimals:
        return None
    magnitude = int(found[2] + (found[3] or b"").ljust(variable.decimals, b"0"))
    if magnitude > LARGEST_VALUE or (found[1] and magnitude == 0 and variable.decimals == 0):
        return None
    return -magnitude if found[1] else magnitude


def load_row(form: Format, number: int, table: Table, row: int, holder: tuple[Table, int], known: list[Any]) -> None:
    """Puts the values of one row into `known`. `holder` is the table and the row in which this table is nested."""
    for variable, column in table.columns.items():
        known[variable] = column[row]
    derived = form.scopes[number].derived
    for variable, how in derived:
        if isinstance(how, Index):
            known[variable] = row + 1
        elif isinstance(how, Previous):
            known[variable] = table.columns[how.variable][row - 1] if row > 0 else None
        elif isinstance(how, Parallel):
            other = holder[0].children.get(form.variables[how.variable].scope, {}).get(holder[1])
            known[variable] = other.columns[how.variable][row] if other and row < other.rows else None
    for variable, how in derived:
        if isinstance(how, Count):
            inner = [tables[row] for tables in table.children.values() if row in tables]
            known[variable] = sum(value == how.value for child in inner for value in child.values(how.variable))
        elif isinstance(how, Sum):
            child, total = table.children.get(how.scope, {}).get(row), 0
            for index in range(child.rows if child else 0):
                load_row(form, how.scope, child or table, index, (table, row), known)
                total += how.term(known) if all(known[used] is not None for used in how.uses) else 0
            known[variable] = total if child else None


def check(form: Format, number: int, table: Table, holder: tuple[Table, int], known: list[Any]) -> None:
    scope = form.scopes[number]
    for row in range(table.rows):
        load_row(form, number, table, row, holder, known)
        for rule in scope.rules:
            # A rule does not apply where one of its variables has no value.
            if None not in [known[used] for used in rule.uses] and not rule.holds(known):
                values = ", ".join(f"{form.variables[used].name} = {known[used]}" for used in rule.uses)
                raise Invalid(f"`{rule.text}` does not hold: {values}")
        for inner, tables in table.children.items():
            if row in tables:
                check(form, inner, tables[row], (table, row), known)
    for table_rule in scope.table_rules:
        if not table_rule.holds(table, known):
            raise Invalid(f"`{table_rule.text}` does not hold")


def fault_in(form: Format, text: bytes) -> str | None:
    try:
        reader = Reader(form, text)
        table = reader.table(0)
        if reader.at < reader.end:
            raise reader.expected("the end of the input")
        check(form, 0, table, (table, 0), [None] * len(form.variables))
    except (Invalid, ArithmeticError) as fault:
        return str(fault)
    return None


def main(formats: dict[str, Format]) -> None:
    fault = fault_in(formats.get("".join(sys.argv[1:2]), formats[""]), sys.stdin.buffer.read())
    if fault is not None:
        print(fault, file=sys.stderr)
    sys.exit(VALID if fault is None else INVALID)
