"""From 3-Partition to Tetris and back, and the proof that this is right."""

from __future__ import annotations

import ctypes
import json
from dataclasses import dataclass, field
from typing import Any, Iterable, Literal

from ._games import Game, Play, game_pointer, play_pointer
from ._library import (InputError,
                       JSON, TEXT, Buffer, FilePath, Handle, Limits, Part, c, call, encoded, flag, integer, options,
                       taken, within, written)
from ._solving import Numbers, instance_of, warn_of


@dataclass(frozen=True)
class Audit:
    """True just when proved. `game` and `play` refute the reduction, or show the step that failed.

    `details` is the object of `hardtris audit --json`, and `report` is what the command prints.
    """

    verdict: Literal["proved", "refuted", "open"]
    game: Game | None
    play: Play | None
    details: dict[str, Any] = field(repr=False)
    report: str = field(repr=False)
    _handle: Handle = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def lean(self, *, time_limit: float | None = None) -> str:
        """The theorem, for Lean to check. Raises NoResult where the general theorem does not reach."""
        return self._written(c.ht_audit_write_lean, time_limit)

    def paper(self, *, time_limit: float | None = None) -> str:
        """The proof or the counterexample, in LaTeX. Raises NoResult for an open verdict."""
        return self._written(c.ht_audit_write_paper, time_limit)

    def _written(self, writer: Any, time_limit: float | None) -> str:
        limits, buffer = Limits(time_limit, None), Buffer()
        limits.run(writer, self._handle, limits, buffer.stream)
        return buffer.text()


def read_numbers(path: FilePath, *, column: str | int | None = None, instance: str | int | None = None,
                 unary: bool = False) -> Numbers:
    """Reads any list that `hardtris reduce` does, and warns of what it passes over."""
    read, notes, limits = Handle("instance"), Buffer(), Limits()
    choices = options({"column": column, "instance": instance, "unary": flag("unary", unary), "notes": notes}.items())
    limits.run(c.ht_instance_read, encoded(path), choices, limits, read.out)
    warn_of(notes)
    return _numbers(read)


def _numbers(instance: Handle) -> Numbers:
    numbers = Numbers(integer(taken(c.ht_instance_number(instance, index))) for index in range(c.ht_instance_count(instance)))
    numbers.witness = taken(c.ht_instance_witness(instance)).decode() or None
    return numbers


def _triples(groups: Handle) -> list[list[int]]:
    triples: list[list[int]] = [[] for _ in range(c.ht_groups_count(groups))]
    for index in range(3 * len(triples)):
        triples[c.ht_groups_group_of(groups, index)].append(index)
    return triples


def gen(triples: int, target: int | None = None, *, family: Literal["threshold", "parity", "pigeonhole"] | None = None,
        answer: bool | Literal["yes", "no"] | None = None, seed: int = 1, time_limit: float | None = None,
        memory_limit: int | None = None) -> Numbers:
    """Numbers that split into triples of sum `target` or, if `answer` is False, provably do not.

    A family picks the target and the answer unless they are given, and adds a witness.
    """
    made, planted, notes, limits = Handle("instance"), Handle("groups"), Buffer(), Limits(time_limit, memory_limit)
    choices = options({"family": family, "triples": triples, "target": target, "answer": answer, "seed": seed, "notes": notes}.items())
    limits.run(c.ht_instance_generate, choices, limits, made.out, planted.out)
    warn_of(notes)
    return _numbers(made)


def partition(numbers: Iterable[int], *, time_limit: float | None = None, memory_limit: int | None = None) -> list[list[int]] | None:
    """Triples of indices, from 0, with equal sums; or None if the numbers do not split. Raises LimitError at a limit."""
    groups, limits = Handle("groups"), Limits(time_limit, memory_limit)
    limits.run(c.ht_partition, instance_of(numbers, limits), limits, groups.out)
    return _triples(groups) if groups._as_parameter_ else None


def reduce(numbers: Iterable[int], construction: FilePath = "dhl", *, raw: bool = False, goal: str | None = None,
           rotation: str | None = None, agility: str | int | None = None, width: int | None = None,
           without: str | None = None, reservoir: int | None = None, epsilon: float | str | None = None,
           time_limit: float | None = None, memory_limit: int | None = None) -> Game:
    """The game that can be won just when the numbers split into triples. A construction is a name or a file."""
    choices = options({"construction": construction, "raw": flag("raw", raw), "goal": goal, "rotation": rotation, "agility": agility,
                       "width": width, "without": without, "reservoir": reservoir, "epsilon": epsilon}.items(),
                      "reduce_options")
    made, notes, limits = Handle("game"), Buffer(), Limits(time_limit, memory_limit)
    choices.borrowed.append(notes)
    c.ht_reduce_options_set_notes(choices, notes.stream)
    limits.run(c.ht_reduce, instance_of(numbers, limits), choices, limits, made.out)
    game = Game._of(made)
    game.notes = tuple(notes.text().splitlines())
    return game


def _groups(triples: list[list[int]]) -> Handle:
    for triple in triples:
        if len(triple) != 3:
            raise InputError(f"found the group {triple}, expected three indices")
    members, groups = [within("an index", index, 0, 64) for triple in triples for index in triple], Handle("groups")
    call(c.ht_groups_build, (ctypes.c_size_t * len(members))(*members), len(triples), groups.out)
    return groups


def certify(game: Game, groups: Iterable[Iterable[int]] | None = None, *, partial: bool = False,
            time_limit: float | None = None, memory_limit: int | None = None) -> Play:
    """The intended play of a reduced game. Raises NoResult if its numbers do not split into triples.

    `groups` has triples of indices, from 0. With `partial` their sums may be uneven, and the play goes as far as it can.
    """
    play, limits = Handle("certificate"), Limits(time_limit, memory_limit)
    given = None if groups is None else _groups([list(group) for group in groups])
    limits.run(c.ht_partial_play if flag("partial", partial) else c.ht_certify, game_pointer(game), given, limits, play.out)
    return Play._of(game, play)


def extract(game: Game, play: Play, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[list[int]]:
    """The triples of indices, from 0, that a winning play of a reduced game encodes. Otherwise raises NoResult."""
    groups, limits = Handle("groups"), Limits(time_limit, memory_limit)
    limits.run(c.ht_extract, game_pointer(game), play_pointer(play), limits, groups.out)
    return _triples(groups)


def audit(construction: FilePath = "dhl", *, rotation: str | None = None, agility: str | int | None = None,
          width: int | None = None, without: str | None = None, filler: str | None = None, quick: bool = False,
          search: float | None = None, budget: int | None = None, checkpoint: FilePath | None = None,
          time_limit: float | None = None, memory_limit: int | None = None) -> Audit:
    """Proves a reduction for every size, refutes it, or says why it is open. `search` is in seconds."""
    chosen = options({"construction": construction, "rotation": rotation, "agility": agility, "width": width,
                      "without": without}.items(), "reduce_options")
    done, limits = Handle("audit"), Limits(time_limit, memory_limit)
    given = {"filler": filler, "quick": flag("quick", quick), "search": search, "budget": budget, "checkpoint": checkpoint}
    limits.run(c.ht_audit_run, chosen, options(given.items()), limits, done.out)
    game, play = c.ht_audit_game(done), c.ht_audit_play(done)
    witness = Game._of(Part(done, game)) if game else None
    report = json.loads(written(c.ht_audit_write, done, None, JSON))
    return Audit(report["verdict"], witness, Play._of(witness, Part(done, play)) if witness and play else None,
                 report, written(c.ht_audit_write, done, None, TEXT), done)
