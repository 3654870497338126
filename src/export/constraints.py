"""These functions are what the constraints of an exported validator call. `grader export` appends them to `validate.py`."""

from __future__ import annotations

from validate import Child, Edges, Field, Formula, Table, Values

# The exported file starts here.


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("an exponent is negative")
    # Any larger power is beyond every bound, and would only take long to compute.
    return int(base ** min(exponent, 200 + exponent % 2))


def gcd(a: int, b: int) -> int:
    return gcd(b, a % b) if b else abs(a)


def any_holds(values: Values, alternatives: list[Formula]) -> bool:
    for alternative in alternatives:
        try:
            if alternative(values):
                return True
        except ArithmeticError:
            continue
    return False


def is_prime(number: int) -> bool:
    """Miller-Rabin with these bases is exact below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if not 2 <= number < 2**64 or any(number % base == 0 for base in bases):
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    powers = [pow(base, (number - 1) >> twos, number) for base in bases]
    return all(it == 1 or any(pow(it, 1 << step, number) == number - 1 for step in range(twos)) for it in powers)


def are_distinct(table: Table, keys: list[Field]) -> bool:
    rows = [tuple(table.key(key, row) for key in keys) for row in range(table.rows)]
    whole_rows = [row for row in rows if None not in row]
    return len(set(whole_rows)) == len(whole_rows)


def is_sorted(table: Table, key: Field, descending: bool) -> bool:
    keys = [value for value in (table.key(key, row) for row in range(table.rows)) if value is not None]
    return keys == sorted(keys, reverse=descending)


def is_symmetric(table: Table, line: int) -> bool:
    lines = [table.key(Child(line), row) or () for row in range(table.rows)]
    return all(len(it) == len(lines) for it in lines) and lines == list(zip(*lines))


def is_balanced(table: Table, pairs: list[tuple[int, int]]) -> bool:
    closing_of, closings = dict(pairs), {closing for _, closing in pairs}
    awaited: list[int] = []
    for character in next(iter(table.columns.values())):
        if character in closing_of:
            awaited.append(closing_of[character])
        elif character in closings and (not awaited or awaited.pop() != character):
            return False
    return not awaited


def are_parents(table: Table, variable: int, root_mark: int | None, first_vertex: int) -> bool:
    """Without a mark, the root is the first vertex, and the array leaves it out."""
    parents = table.columns[variable]
    if root_mark is not None and parents.count(root_mark) != 1:
        return False
    edges = [(parent, child) for child, parent in enumerate(parents, first_vertex + (root_mark is None))]
    if root_mark is None:
        return len(reached_from(first_vertex, edges)) == len(parents) + 1
    root = edges.pop(parents.index(root_mark))[1]
    return len(reached_from(root, edges)) == len(parents)


def edges_of(table: Table, start: int, end: int) -> Edges:
    return [edge for edge in zip(table.columns[start], table.columns[end]) if None not in edge]


def successors_in(edges: Edges) -> dict[int, list[int]]:
    successors: dict[int, list[int]] = {}
    for start, end in edges:
        successors.setdefault(start, []).append(end)
    return successors


def reached_from(source: int, edges: Edges) -> set[int]:
    successors, reached, pending = successors_in(edges), {source}, [source]
    while pending:
        new = set(successors.pop(pending.pop(), [])) - reached
        reached |= new
        pending.extend(new)
    return reached


def is_reachable(edges: Edges, vertices: int) -> bool:
    return len(reached_from(1, edges)) >= vertices


def is_connected(edges: Edges, vertices: int) -> bool:
    return is_reachable([*edges, *((end, start) for start, end in edges)], vertices)


def is_tree(edges: Edges, vertices: int) -> bool:
    return len(edges) == max(vertices - 1, 0) and is_connected(edges, vertices)


def is_simple(edges: Edges) -> bool:
    return len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges)


def is_acyclic(edges: Edges) -> bool:
    successors = successors_in(edges)
    edges_into: dict[int, int] = {}
    for _, end in edges:
        edges_into[end] = edges_into.get(end, 0) + 1
    sources = [vertex for vertex in successors if vertex not in edges_into]
    while sources:
        for end in successors.pop(sources.pop(), []):
            edges_into[end] -= 1
            if edges_into[end] == 0:
                sources.append(end)
    return not successors
