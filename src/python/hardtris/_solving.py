"""Verifying, solving, counting and encoding."""

from __future__ import annotations

import ctypes
import os
import warnings
from dataclasses import dataclass, field
from typing import Iterable, Literal, overload

from ._games import Game, Play, game_pointer, play_pointer
from ._library import (TEXT, Buffer, FilePath, Handle, InputError, LimitError, Limits, Part, c, call, digits, encoded, flag, integer,
                       options, save, taken, written)

Answer = Literal["sat", "unsat", "unknown"]
FormulaFormat = Literal["cnf", "wcnf", "wcnf22", "opb", "opb16", "lp", "mps"]
ANSWERS: dict[int, Answer] = {0: "unknown", 10: "sat", 20: "unsat"}


class Numbers(list[int]):
    """An instance of 3-Partition, with the witness of its answer if it has one. A plain `list` of it withholds that."""

    witness: str | None = None


def instance_of(numbers: Iterable[int], limits: Limits) -> Handle:
    instance, texts = Handle("instance"), [digits(number).encode() for number in numbers]
    call(c.ht_instance_build, (ctypes.c_char_p * len(texts))(*texts), len(texts), instance.out)
    if isinstance(numbers, Numbers) and numbers.witness:
        limits.run(c.ht_instance_set_witness, instance, encoded(numbers.witness), limits)
    return instance


@dataclass(frozen=True)
class Fault:
    """The token at fault, and its move if one is to blame, from 1; and their place in the text that the play was made from."""

    piece: int
    move: int | None
    line: int | None
    column: int | None


@dataclass(frozen=True)
class Verdict:
    """True just when verified. The counts are of the pieces that were fixed before any fault."""

    verified: bool
    reason: str | None
    pieces: int
    rows: int
    tetrises: int
    height: int
    fault: Fault | None
    report: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.verified


@dataclass(frozen=True)
class Solution:
    """`play` is verified, `value` is its N if the goal has one, and `cause` is the limit that stopped the work.

    Under `optimize` the play reaches `value`, which may fall short of the game's own N.
    """

    answer: Answer
    play: Play | None
    value: int | None
    optimal: bool
    cause: str | None

    def __bool__(self) -> bool:
        raise TypeError("a solution is neither true nor false, since it may be unknown: read its `answer`")


def warn_of(notes: Buffer) -> None:
    for line in notes.text().splitlines():
        warnings.warn(line.removeprefix("note: "), stacklevel=3)


def verify(game: Game, play: Play, *, backend: Literal["direct", "skipping", "both"] | None = None,
           time_limit: float | None = None, memory_limit: int | None = None) -> Verdict:
    """Checks that the play wins the game. A rejected play is a verdict, not an exception."""
    verdict, limits = Handle("verdict"), Limits(time_limit, memory_limit)
    limits.run(c.ht_verify, game_pointer(game), play_pointer(play), backend and encoded(backend), limits, verdict.out)
    pieces, rows, tetrises, height = (integer(taken(c.ht_verdict_count(verdict, which))) for which in range(4))
    place = ctypes.c_size_t(), ctypes.c_uint32(), ctypes.c_uint32()
    has_fault = c.ht_verdict_fault(verdict, play_pointer(play), *map(ctypes.byref, place))
    fault = Fault(pieces + 1, place[0].value or None, place[1].value or None, place[2].value or None) if has_fault else None
    reason = c.ht_verdict_reason(verdict)
    report = written(c.ht_verdict_write, verdict, game_pointer(game), play_pointer(play), TEXT, limits)
    return Verdict(reason is None, reason and reason.decode(), pieces, rows, tetrises, height, fault, report)


def _proof_files(proof: FilePath | None, formula: FilePath | None) -> dict[str, Buffer]:
    if proof is None:
        if formula is not None:
            raise InputError("proof_cnf needs proof")
        return {}
    files = {os.path.realpath(path): Buffer() for path in (proof, f"{os.fspath(proof)}.cnf" if formula is None else formula)}
    if len(files) < 2:
        raise InputError("the proof and its formula each need a file of their own")
    return files


def solve(game: Game, *, optimize: bool = False, engine: Literal["search", "sat", "ilp"] | None = None, threads: int = 1,
          sat_solver: Literal["ordered", "picosat", "cadical"] | None = None, proof: FilePath | None = None,
          proof_cnf: FilePath | None = None, time_limit: float | None = None, memory_limit: int | None = None) -> Solution:
    """Decides the game, or finds the best N of its goal. At a limit the answer is "unknown", or the best so far.

    `proof` is a file for the DRAT proof of a no. Its formula goes to `proof_cnf`, by default the same name and ".cnf".
    """
    solution, notes, limits = Handle("solution"), Buffer(), Limits(time_limit, memory_limit)
    files = _proof_files(proof, proof_cnf)
    choices = options([("optimize", flag("optimize", optimize)), ("engine", engine), ("threads", threads), ("sat-solver", sat_solver),
                       ("notes", notes), *zip(("proof", "proof-cnf"), files.values())])
    try:
        limits.run(c.ht_solve, game_pointer(game), choices, None, None, limits, solution.out)
    except LimitError as limit:
        return Solution("unknown", None, None, False, str(limit))
    finally:
        warn_of(notes)
    answer = ANSWERS[c.ht_solution_answer(solution)]
    if files and answer != "unknown":
        (proof_path, proof_text), (formula_path, formula_text) = files.items()
        # An old proof must not stay beside the new formula.
        if os.path.isfile(proof_path):
            os.remove(proof_path)
        save(formula_path, formula_text.content())
        if answer == "unsat" or c.ht_solution_is_optimal(solution):
            save(proof_path, proof_text.content())
    play, value, cause = c.ht_solution_play(solution), c.ht_solution_value(solution), c.ht_solution_cause(solution)
    return Solution(answer, Play._of(game, Part(solution, play)) if play else None,
                    value and integer(value), c.ht_solution_is_optimal(solution), cause and cause.decode(errors="replace"))


def count(game: Game, *, threads: int = 1, time_limit: float | None = None, memory_limit: int | None = None) -> int:
    """How many plays meet the goal clear, survive or height."""
    plays, notes, limits = ctypes.c_void_p(), Buffer(), Limits(time_limit, memory_limit)
    limits.run(c.ht_count_plays, game_pointer(game), options({"threads": threads, "notes": notes}.items()), limits,
               ctypes.byref(plays))
    warn_of(notes)
    return integer(taken(plays.value))


@overload
def encode(game: Game | Iterable[int], format: FormulaFormat | None = ..., *, optimize: bool = ..., plain: bool = ...,
           comments: bool = ..., shuffle: int | None = ..., time_limit: float | None = ..., memory_limit: int | None = ...) -> str: ...
@overload
def encode(game: Game | Iterable[int], format: FormulaFormat | None = ..., *, path: FilePath, optimize: bool = ..., plain: bool = ...,
           comments: bool = ..., shuffle: int | None = ..., time_limit: float | None = ..., memory_limit: int | None = ...) -> None: ...
def encode(game: Game | Iterable[int], format: FormulaFormat | None = None, *, path: FilePath | None = None, optimize: bool = False,
           plain: bool = False, comments: bool = True, shuffle: int | None = None, time_limit: float | None = None,
           memory_limit: int | None = None) -> str | None:
    """Returns the formula of a game or of numbers, or writes it to `path`, whose endings may choose the format and gz or xz."""
    formula, notes, limits = Buffer(), Buffer(), Limits(time_limit, memory_limit)
    choices = options({"format": format, "optimize": flag("optimize", optimize), "plain": flag("plain", plain),
                       "no-comments": not flag("comments", comments), "shuffle": shuffle, "output": path, "notes": notes}.items())
    if isinstance(game, (Game, str, bytes)) or not isinstance(game, Iterable):
        limits.run(c.ht_encode, game_pointer(game), choices, limits, formula.stream)
    else:
        limits.run(c.ht_encode_instance, instance_of(game, limits), choices, limits, formula.stream)
    warn_of(notes)
    if path is None:
        return formula.text()
    save(path, formula.content())
    return None
