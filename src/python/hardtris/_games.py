"""Games, plays and placements. All are immutable, so threads may share them."""

from __future__ import annotations

import ctypes
import html
from dataclasses import dataclass
from typing import Iterable, Literal

from ._library import (InputError,
                       Buffer, FilePath, Handle, Limits, Pointer, c, call, encoded, flag, free, integer, options, save, taken,
                       within, written)

Cell = tuple[int, int]
Format = Literal["svg", "html", "tex", "tikz"]


@dataclass(frozen=True)
class Placement:
    """Where a piece is fixed, as (x, y) from 0 at the bottom left, and a token that takes it there."""

    piece: str
    cells: tuple[Cell, ...]
    token: str


def _cells(address: int, count: int) -> list[Cell]:
    numbers = (ctypes.c_int64 * (2 * count)).from_address(address)
    return list(zip(numbers[::2], numbers[1::2]))


def _board(game: Game, play: Pointer | None, limits: Limits) -> list[Cell]:
    address, count = ctypes.c_void_p(), ctypes.c_size_t()
    limits.run(c.ht_board_cells, game_pointer(game), play, limits, ctypes.byref(address), ctypes.byref(count))
    try:
        return _cells(address.value or 0, count.value)
    finally:
        free(address)


def _placements(function: object, game: Game, play: Pointer | None, limits: Limits) -> list[Placement]:
    listed, count, found = Handle("placements"), ctypes.c_size_t(), []
    limits.run(function, game_pointer(game), play, limits, listed.out)
    for index in range(c.ht_placements_count(listed)):
        token = c.ht_placements_token(listed, index).decode()
        address = c.ht_placements_cells(listed, index, ctypes.byref(count))
        found.append(Placement(token[0], tuple(_cells(address, count.value)), token))
    return found


def _draw(game: Game, play: Pointer | None, limits: Limits, choices: dict[str, object]) -> str:
    buffer = Buffer()
    limits.run(c.ht_render, game_pointer(game), play, options(choices.items()), limits, buffer.stream)
    return buffer.text()


def _parsed(kind: str, text: str | bytes) -> Handle:
    handle, data = Handle(kind), text if isinstance(text, bytes) else text.encode()
    call(getattr(c, f"ht_{kind}_parse"), data, len(data), f"<{kind}>".encode(), handle.out)
    return handle


def _read(kind: str, path: FilePath) -> Handle:
    handle, limits = Handle(kind), Limits()
    limits.run(getattr(c, f"ht_{kind}_read"), encoded(path), limits, handle.out)
    return handle


class Replay:
    """A web page that replays a play and lets the reader take over. A notebook shows it in a frame."""

    def __init__(self, page: str) -> None:
        self.page = page

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self.page)}" style="width: 100%; height: 640px; border: 0"></iframe>'


class Game:
    """A board, a queue of pieces, rules and a goal. `str(game)` is its file."""

    _pointer: Pointer
    notes: tuple[str, ...] = ()
    """What `reduce` chose."""

    def __init__(self, width: int, height: int, pieces: Iterable[str], cells: Iterable[Cell] = (), *,
                 goal: str = "clear", rotation: str | None = None, agility: str | int | None = None, hold: bool = False,
                 rules: Iterable[str] = ()) -> None:
        """`pieces` may have repeats: "(IO)*100". `rules` has any other lines of a header, such as "entry any"."""
        lines: list[tuple[str, object]] = [("goal", goal), ("rotation", rotation), ("agility", agility),
                                           ("hold", "yes" if flag("hold", hold) else None)]
        for line in rules.splitlines() if isinstance(rules, str) else rules:
            if words := line.split(maxsplit=1):
                lines.append((words[0], "".join(words[1:])))
        numbers = [within("a cell's coordinate", number, 0, 63) for x, y in cells for number in (x, y)]
        self._pointer, limits = Handle("game"), Limits()
        call(c.ht_game_build, within("width", width, 1, 32), within("height", height, 1, 64),
             (ctypes.c_int64 * len(numbers))(*numbers), len(numbers) // 2, encoded("".join(pieces)), options(lines),
             limits, self._pointer.out)

    @classmethod
    def _of(cls, pointer: Pointer) -> Game:
        game = cls.__new__(cls)
        game._pointer = pointer
        return game

    @classmethod
    def read(cls, path: FilePath) -> Game:
        return cls._of(_read("game", path))

    @classmethod
    def parse(cls, text: str | bytes) -> Game:
        return cls._of(_parsed("game", text))

    def write(self, path: FilePath) -> None:
        save(path, str(self).encode())

    @property
    def width(self) -> int:
        return int(c.ht_game_width(self._pointer))

    @property
    def height(self) -> int:
        return integer(taken(c.ht_game_height(self._pointer)))

    @property
    def piece_count(self) -> int:
        return integer(taken(c.ht_game_piece_count(self._pointer)))

    @property
    def goal(self) -> str:
        return self._rule("goal")

    @property
    def goal_number(self) -> int:
        """0 for a goal that has none."""
        return integer(taken(c.ht_game_goal_number(self._pointer)))

    @property
    def rotation(self) -> str:
        return self._rule("rotation")

    @property
    def agility(self) -> str:
        return self._rule("agility")

    @property
    def hold(self) -> bool:
        return self._rule("hold") == "yes"

    def _rule(self, name: str) -> str:
        return str(c.ht_game_rule(self._pointer, name.encode()).decode())

    def pieces(self, start: int = 0, stop: int | None = None) -> str:
        """The letters of the queue, or of a slice of it."""
        indices = range(self.piece_count)[start:stop]
        return b"".join(c.ht_game_piece(self._pointer, within("an index", index, 0, 64)) for index in indices).decode()

    def meta(self, key: str) -> str | None:
        value = c.ht_game_meta(self._pointer, encoded(key))
        return None if value is None else str(value.decode())

    def cells(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[Cell]:
        """Those that are filled at the start."""
        return _board(self, None, Limits(time_limit, memory_limit))

    def next_placements(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[Placement]:
        """Every place where the first piece can be fixed."""
        return _placements(c.ht_placements_next, self, None, Limits(time_limit, memory_limit))

    def draw(self, format: Format = "svg", *, time_limit: float | None = None, memory_limit: int | None = None) -> str:
        return _draw(self, None, Limits(time_limit, memory_limit), {"format": format})

    def replay(self) -> Replay:
        """The page opens ready to play."""
        return Replay(self.draw("html"))

    def _repr_svg_(self) -> str:
        return self.draw()

    def __str__(self) -> str:
        return written(c.ht_game_write, self._pointer)

    def __repr__(self) -> str:
        height, count = (taken(ask(self._pointer)).decode() for ask in (c.ht_game_height, c.ht_game_piece_count))
        return f"<Game {self.width} x {height}, {count} pieces>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Game.parse, (str(self),), {"notes": self.notes}


class Play:
    """A certificate, and the game that it is for. It may be unfinished, or wrong. `str(play)` is its file."""

    _pointer: Pointer

    def __init__(self, game: Game, tokens: Iterable[str | Placement] = ()) -> None:
        """A mistake or a fault has its place in the certificate, where the tokens stand on line 2, apart by spaces."""
        words = [tokens] if isinstance(tokens, str) else [word if isinstance(word, str) else word.token for word in tokens]
        game_pointer(game)
        self.game = game
        if len(words) > 1 and any("//" in word for word in words):
            raise InputError("found a comment among the tokens, which would hide those after it")
        self._pointer = _parsed("certificate", f"hardtris certificate 1\n{' '.join(words)}\nend\n")

    @classmethod
    def _of(cls, game: Game, pointer: Pointer) -> Play:
        play = cls.__new__(cls)
        play.game, play._pointer = game, pointer
        return play

    @classmethod
    def read(cls, game: Game, path: FilePath) -> Play:
        """From a certificate, or a solver's output."""
        return cls._of(game, _read("certificate", path))

    @classmethod
    def parse(cls, game: Game, text: str | bytes) -> Play:
        return cls._of(game, _parsed("certificate", text))

    def write(self, path: FilePath) -> None:
        save(path, str(self).encode())

    @property
    def tokens(self) -> str:
        return taken(c.ht_certificate_tokens(self._pointer)).decode()

    def then(self, step: str | Placement) -> Play:
        """A play that is one piece longer."""
        return Play(self.game, [self.tokens, step])

    def cells(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[Cell]:
        """Those that are filled at the end, or at the first fault."""
        return _board(self.game, self._pointer, Limits(time_limit, memory_limit))

    def placements(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[Placement]:
        """Where each piece before any fault was fixed, before rows vanished."""
        return _placements(c.ht_placements_played, self.game, self._pointer, Limits(time_limit, memory_limit))

    def next_placements(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> list[Placement]:
        """Every place where the next piece can be fixed. Raises NoResult if a token is at fault."""
        return _placements(c.ht_placements_next, self.game, self._pointer, Limits(time_limit, memory_limit))

    def draw(self, format: Format = "svg", *, step: int | Literal["numbers"] | None = None,
             colour_by: Literal["type", "number"] = "type", time_limit: float | None = None,
             memory_limit: int | None = None) -> str:
        choices: dict[str, object] = {"format": format, "step": step, "colour-by": colour_by}
        return _draw(self.game, self._pointer, Limits(time_limit, memory_limit), choices)

    def replay(self) -> Replay:
        return Replay(self.draw("html"))

    def _repr_svg_(self) -> str:
        """A reduced game ends empty, so it is shown with its buckets filled, if the play gets that far."""
        try:
            return self.draw(step="numbers", colour_by="number")
        except InputError:
            return self.draw()

    def __str__(self) -> str:
        return written(c.ht_certificate_write, self._pointer)

    def __repr__(self) -> str:
        tokens = self.tokens
        return f"<Play {tokens[:60]}{' ...' * (len(tokens) > 60)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Play) and (self.game, str(self)) == (other.game, str(other))

    def __hash__(self) -> int:
        return hash((self.game, str(self)))

    def __reduce__(self) -> tuple[object, ...]:
        return Play.parse, (self.game, str(self))


# The C library cannot tell one pointer from another.
def game_pointer(game: object) -> Pointer:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type(game).__name__}")
    return game._pointer


def play_pointer(play: object) -> Pointer:
    if not isinstance(play, Play):
        raise TypeError(f"expected a Play, not {type(play).__name__}")
    return play._pointer
