"""Loads a submission's functions, and then runs the problem's driver. `driver.rs` fills in the three names."""

import __future__

import ast
import io
import os
import sys
import types

MODULE, SUBMISSION, DRIVER = "{module}", "{submission}", "{driver}"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class NoInput(io.RawIOBase):
    """The standard input of the submission's own main code. Reading fails, which ends a loop that an empty input would not."""

    failures = 0
    is_open = False

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: bytearray) -> int:  # type: ignore[override]
        if self.is_open:
            data = os.read(0, len(buffer))
            buffer[: len(data)] = data
            return len(data)
        self.failures += 1
        if self.failures > 1:
            # A loop that asks again catches every error of the read, but not one that comes from its next line.
            sys.settrace(lambda *_: None)
            frame: types.FrameType | None = sys._getframe(1)
            while frame and frame.f_code.co_filename != __file__:
                frame.f_trace, frame = stop_at_the_next_line, frame.f_back
        raise OSError("there is no input")


def stop_at_the_next_line(_frame: types.FrameType, event: str, _argument: object) -> None:
    if event == "line":
        sys.exit()


def show_without_this_file(
    kind: "type[BaseException]", error: BaseException, trace: "types.TracebackType | None"
) -> None:
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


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
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # `exit()` closes `sys.stdin`, so the submission gets one of its own.
    no_input = NoInput()
    sys.stdin, sys.excepthook = io.TextIOWrapper(io.BufferedReader(no_input)), show_without_this_file
    # `watching.py` still has to report the lines that run meanwhile.
    vars(os)["grader_output"] = saved[1]
    try:
        load_submission()
    finally:
        del vars(os)["grader_output"]
        sys.settrace(None)
        no_input.is_open = True
        sys.stdin, sys.stdout = streams
        sys.stdout.flush()
        for number, descriptor in enumerate(saved):
            os.dup2(descriptor, number)
        for descriptor in [*saved, nowhere]:
            os.close(descriptor)
    text, path = source_of(DRIVER)
    exec(compile(text, path, "exec", dont_inherit=True), {"__name__": "__main__", "__file__": path})  # noqa: S102


main()
