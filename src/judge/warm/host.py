"""Runs one Python program again and again in this process. `host.rs` describes the requests and the replies.

It does not fork, since Windows cannot. So it puts back whatever a contest's program usually changes.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import sys

INPUT, OUTPUT, ERRORS, SOURCE = sys.argv[1:]
BINARY = getattr(os, "O_BINARY", 0)
# The frames of this file count toward the recursion limit.
RECURSION_LIMIT = sys.getrecursionlimit() + 2
ENCODING, ENCODING_ERRORS = sys.stdin.encoding, sys.stdin.errors
NEWLINE = None if os.name == "nt" else "\n"

real_open = builtins.open
opened: list[io.IOBase] = []


def remembering_open(*args: object, **options: object) -> object:
    """A file that is closed only when it is collected, as `open(0)` is in PyPy, would close a later round's input."""
    file = real_open(*args, **options)  # type: ignore[call-overload]
    opened.append(file)
    return file


def redirect() -> None:
    for number, path in enumerate([INPUT, OUTPUT, ERRORS]):
        descriptor = os.open(path, (os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY) | BINARY)
        if descriptor != number:
            os.dup2(descriptor, number)
            os.close(descriptor)
        errors = "backslashreplace" if number == 2 else ENCODING_ERRORS
        stream = real_open(number, "w" if number else "r", -1, ENCODING, errors, NEWLINE, False)
        name = ["stdin", "stdout", "stderr"][number]
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def other_threads() -> list[object]:
    threading = sys.modules.get("threading")
    return [thread for thread in threading.enumerate() if thread is not threading.main_thread()] if threading else []


def run(code: object, namespace: dict[str, object]) -> int:
    status = 0
    try:
        exec(code, namespace)  # type: ignore[arg-type]  # noqa: S102
    except SystemExit as ending:
        if isinstance(ending.code, int):
            status = ending.code if os.name == "nt" else ending.code & 255
        elif ending.code is not None:
            print(ending.code, file=sys.stderr)
            status = 1
    except BaseException as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    while waited_for := [thread for thread in other_threads() if not getattr(thread, "daemon", True)]:
        waited_for[0].join()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    atexit._clear()
    return status


def end(namespace: dict[str, object], streams: list[object]) -> None:
    """Flushes what Python flushes when it exits, in the same order."""
    for stream in [sys.stdout, sys.stderr, *streams]:
        if hasattr(stream, "flush") and not getattr(stream, "closed", False):
            stream.flush()
    namespace.clear()
    while opened:
        file = opened.pop()
        try:
            file.close()
        except OSError:
            # Two files may have had one descriptor.
            continue


def put_back(module: object, saved: dict[str, object]) -> None:
    current = vars(module)
    for name in current.keys() - saved.keys():
        del current[name]
    current.update(saved)


def reset_libraries() -> None:
    if random := sys.modules.get("random"):
        random.seed()
    if decimal := sys.modules.get("decimal"):
        decimal.setcontext(decimal.Context())
    if threading := sys.modules.get("threading"):
        threading.stack_size(0)


def serve() -> None:
    requests, replies = real_open(os.dup(0), "rb"), real_open(os.dup(1), "wb", 0)
    with real_open(SOURCE, "rb") as source:
        text = source.read()
    # What finalizers do as the interpreter exits cannot be imitated, so such a program runs fresh.
    if b"__del__" in text or b"weakref" in text:
        return
    code = compile(text, SOURCE, "exec", dont_inherit=True)
    folder, working_folder = os.path.dirname(SOURCE), os.getcwd()
    path = [folder, *sys.path[1:]]
    builtins.open = remembering_open  # type: ignore[assignment]
    saved = [(module, dict(vars(module))) for module in [sys, builtins]]
    known_modules = set(sys.modules)
    most_digits = getattr(sys, "get_int_max_str_digits", int)()
    replies.write(b"ready\n")
    for request in requests:
        words = request.decode().split("\0")[:-1]
        count = words.index("")
        os.environ.update(word.partition("=")[::2] for word in words[:count])
        sys.argv, sys.path = [SOURCE, *words[count + 1 :]], path[:]
        main = sys.modules["__main__"] = type(sys)("__main__")
        main.__file__ = SOURCE
        vars(main)["__builtins__"] = builtins
        redirect()
        streams: list[object] = [sys.stdout, sys.stderr]
        sys.setrecursionlimit(RECURSION_LIMIT)
        status = run(code, vars(main))
        end(vars(main), streams)
        for module, variables in saved:
            put_back(module, variables)
        for name in sys.modules.keys() - known_modules:
            if (getattr(sys.modules[name], "__file__", None) or "").startswith(folder):
                del sys.modules[name]
            else:
                known_modules.add(name)
        reset_libraries()
        getattr(sys, "set_int_max_str_digits", int)(most_digits)
        gc.enable()
        os.chdir(working_folder)
        replies.write(f"{status} {'spent' if other_threads() else 'ready'}\n".encode())


# The program takes this module's place in `sys.modules`, and it must not be collected then.
HOST = sys.modules["__main__"]
serve()
