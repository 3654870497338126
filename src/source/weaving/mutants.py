"""Runs a Python source with one of many edits. `mutants.rs` fills in both, and describes the variables."""


def grader_mutant(source: str, edits: str) -> object:
    import atexit
    import os
    import signal
    import sys

    number, patience = int(os.environ["GRADER_MUTANT"]), int(os.environ["GRADER_PATIENCE"])
    # A warm interpreter runs one mutant on several inputs in a row, and keeps its modules.
    last_number, code = vars(os).get("grader_compiled", (None, None))
    if last_number != number:
        text = source.encode()
        if number >= 0:
            start, end, replacement = edits.split("\0")[number].split(" ", 2)
            text = text[: int(start)] + replacement.encode() + text[int(end) :]
        code = compile(text.decode(), __file__, "exec", dont_inherit=True)
        vars(os)["grader_compiled"] = (number, code)
    # An interpreter's first run has yet to import the libraries, and must not be stopped half way through that.
    if patience and last_number is not None and hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, lambda *_: sys.exit(93))
        signal.setitimer(signal.ITIMER_PROF, patience / 1000, patience / 1000)
        atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)
    return code


exec(globals().pop("grader_mutant")("SOURCE", "DATA"))  # noqa: S102
