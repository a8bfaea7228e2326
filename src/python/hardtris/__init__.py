"""Reductions, certificates and solvers for research on the complexity of Tetris.

Every call that may be long takes `time_limit` in seconds and `memory_limit` in bytes. It lets other
threads run, and Ctrl-C stops it on the main thread; `interrupt` stops it on any.
"""

from ._games import Game, Placement, Play, Replay
from ._library import Error, InputError, InternalError, LimitError, NoResult, interrupt
from ._proofs import Audit, audit, certify, extract, gen, partition, read_numbers, reduce
from ._solving import Fault, Numbers, Solution, Verdict, count, encode, solve, verify

__all__ = [
    "Audit", "Error", "Fault", "Game", "InputError", "InternalError", "LimitError", "NoResult", "Numbers", "Placement", "Play",
    "Replay", "Solution", "Verdict",
    "audit", "certify", "count", "encode", "extract", "gen", "interrupt", "partition", "read_numbers", "reduce", "solve", "verify",
]
