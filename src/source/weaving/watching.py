"""Runs a Python source so that it tells what it does. `watching.rs` fills in the source, and describes the reports."""


def grader_watched(source: str, points: str) -> object:
    """`points` lists lines. Those before which there is a point are negative."""
    import ast
    import builtins
    import collections
    import itertools
    import os
    import sys

    wanted = int(os.environ["GRADER_WATCH"])
    lines = {int(line) for line in points.split()}
    reached: set[int] = set()
    steps, visits = itertools.count(1), itertools.count(1)

    def report(text: str) -> None:
        os.write(vars(os).get("grader_output", 1), f"\1{text}\2".encode(errors="replace"))

    def reach(line: int) -> None:
        if line not in reached:
            reached.add(line)
            report(f"R{line}")
        if next(steps) % 10007 == 0:
            report(f"S{line}")

    def items_of(value: object) -> "list[object] | None":
        if isinstance(value, dict):
            return list(itertools.islice(value.items(), 401))
        dimensions: int = getattr(value, "ndim", 0)
        if isinstance(value, (list, tuple, set, frozenset, collections.deque)) or dimensions:
            return list(itertools.islice(value, 401))  # type: ignore[call-overload]
        return None

    def shown(value: object, depth: int) -> str:
        items = items_of(value) if depth < 4 else None
        if items is None:
            if isinstance(value, str):
                return '"' + "".join(max(c, " ") for c in value[:400]) + "\3"
            is_a_number = hasattr(value, "__float__") and not isinstance(value, type)
            is_too_long = isinstance(value, int) and value.bit_length() > 1000
            return f"{value}\3" if (is_a_number and not is_too_long) or value is None else "?\3"
        width = 40 if depth or any(items_of(item) is not None for item in items[:1]) else 400
        return "[" + "".join(shown(item, depth + 1) for item in items[:width]) + "~" * (len(items) > width) + "]"

    def point(line: int) -> None:
        if not sys.stdout.closed:
            sys.stdout.flush()
        report(f"P{line}")
        if next(visits) == wanted:
            frame = sys._getframe(1)
            for name, value in {**frame.f_globals, **frame.f_locals}.items():
                if not name.startswith("_"):
                    report(f"V{name}={shown(value, 0)}")

    def call(function: str, statement: ast.stmt) -> ast.stmt:
        added = ast.parse(f"grader_{function}({statement.lineno})").body[0]
        for part in ast.walk(added):
            ast.copy_location(part, statement)
        return added

    def with_calls(statement: ast.stmt) -> "list[ast.stmt]":
        if isinstance(statement, ast.ImportFrom):
            return [statement]
        if wanted < 0:
            return [call("reach", statement), statement]
        is_simple = not hasattr(statement, "body")
        before = [call("point", statement)] if -statement.lineno in lines else []
        return [*before, statement] + ([call("point", statement)] if is_simple and statement.lineno in lines else [])

    tree = ast.parse(source, __file__)
    for node in list(ast.walk(tree)):
        for field in ["body", "orelse", "finalbody"]:
            if isinstance(getattr(node, field, None), list):
                setattr(node, field, [new for old in getattr(node, field) for new in with_calls(old)])
    vars(builtins).update(grader_reach=reach, grader_point=point)
    return compile(tree, __file__, "exec", dont_inherit=True)


exec(globals().pop("grader_watched")("SOURCE", "DATA"))  # noqa: S102
