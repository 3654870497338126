"""Runs a program in pdb, with a file as its input and the terminal for the debugger's commands.

Without a line to stop at, it only runs the program, for the debugger of an editor.
"""

import os
import pdb  # noqa: T100
import sys
import traceback

INPUT, SOURCE, *LINE = sys.argv[1:]

terminal = os.fdopen(os.dup(0))
os.dup2(os.open(INPUT, os.O_RDONLY), 0)
sys.argv, sys.path[0] = [SOURCE], os.path.dirname(SOURCE)
with open(SOURCE, "rb") as source:
    code = compile(source.read(), SOURCE, "exec")
variables = {"__name__": "__main__", "__file__": SOURCE}
if not LINE:
    exec(code, variables)  # noqa: S102
    sys.exit()
debugger = pdb.Pdb(stdin=terminal, stdout=sys.stdout)
if int(LINE[0]):
    debugger.rcLines += [f"break {LINE[0]}", "continue"]
try:
    debugger.run(code, variables)
except Exception as error:  # noqa: BLE001
    traceback.print_exc()
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
