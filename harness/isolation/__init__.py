"""Running outside code where it can be killed.

    caller (prober.py, worker.py) ── supervisor (supervisor.py) ── child (child.py)

The supervisor is a fresh interpreter that loads the method and never calls it. Its forked child
does whole jobs, calls and judging alike, and posts each call on a shared board. When a call dies or
passes a limit, the supervisor notes it and forks a new child, in which that call raises
`MethodFault` at once.
"""
