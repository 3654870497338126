"""Runs a program in pdb, with a file as its input and the terminal for the debugger's commands."""

import os
import pdb  # noqa: T100
import sys
import traceback

INPUT, SOURCE, LINE = sys.argv[1:]

terminal = os.fdopen(os.dup(0))
os.dup2(os.open(INPUT, os.O_RDONLY), 0)
sys.argv, sys.path[0] = [SOURCE], os.path.dirname(SOURCE)
debugger = pdb.Pdb(stdin=terminal, stdout=sys.stdout)
if int(LINE):
    debugger.rcLines += [f"break {LINE}", "continue"]
with open(SOURCE, "rb") as source:
    code = compile(source.read(), SOURCE, "exec")
try:
    debugger.run(code, {"__name__": "__main__", "__file__": SOURCE})
except Exception as error:  # noqa: BLE001
    traceback.print_exc()
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
