"""Loads a submission's functions, and then runs the problem's driver. `driver.rs` fills in the three names."""

import __future__

import ast
import os
import sys

MODULE, SUBMISSION, DRIVER = "{module}", "{submission}", "{driver}"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def source_of(name: str) -> "tuple[bytes, str]":
    path = os.path.join(os.path.dirname(__file__), name)
    with open(path, "rb") as file:
        return file.read(), path


def load_submission() -> None:
    """Its own main code may fail, since it gets no input. That must not cost it the definitions that follow."""
    text, path = source_of(SUBMISSION)
    module = sys.modules[MODULE] = type(sys)(MODULE)
    module.__file__ = path
    tree = ast.parse(text, path)
    flags = compile(tree, path, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
    for statement in tree.body:
        try:
            exec(compile(ast.Module([statement], []), path, "exec", flags, True), vars(module))  # noqa: S102
        except (Exception, SystemExit):
            if isinstance(statement, DEFINITIONS):
                raise


def main() -> None:
    streams, saved = (sys.stdin, sys.stdout), [os.dup(0), os.dup(1)]
    # Reading from this fails, which ends a loop that an empty input would not.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # `exit()` closes `sys.stdin`, so the submission gets one of its own.
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    # `watching.py` still has to report the lines that run meanwhile.
    vars(os)["grader_output"] = saved[1]
    try:
        load_submission()
    finally:
        del vars(os)["grader_output"]
        sys.stdin, sys.stdout = streams
        sys.stdout.flush()
        for number, descriptor in enumerate(saved):
            os.dup2(descriptor, number)
        for descriptor in [*saved, nowhere]:
            os.close(descriptor)
    text, path = source_of(DRIVER)
    exec(compile(text, path, "exec", dont_inherit=True), {"__name__": "__main__", "__file__": path})  # noqa: S102


main()
