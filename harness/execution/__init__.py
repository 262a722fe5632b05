"""Calling a method, and reporting what happened to each call. Nothing here knows an axiom.

A *job* is a generator function that takes a `Subject`, through which it calls the method. An
executor runs jobs: in this process for a built-in method, and otherwise in a worker.

    caller (executor.py) ── launcher (launcher.py) ── worker (worker.py)

The launcher is an interpreter that has imported this package and no outside code. Each worker is
forked from it, and only then imports the method (shipping.py), so the method's threads, pools and
modules are its own. The worker posts each call on a board (board.py), which the caller
watches (limits.py). A call that dies or passes a limit costs the worker, and the next worker
raises that fault in place of making the call. A crew (crew.py) has several workers, which take
turns at files (turns.py).
"""
