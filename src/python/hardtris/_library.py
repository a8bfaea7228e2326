"""The public C interface, through ctypes, which releases the GIL for every call."""

from __future__ import annotations

import ctypes
import operator
import os
import threading
import weakref
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from decimal import Decimal
from pathlib import Path
from typing import Any, Iterable, Union

FilePath = Union[str, "os.PathLike[str]"]
TEXT, JSON = 0, 2
SECONDS_TO_STOP = 1.0

c = ctypes.CDLL(str(Path(__file__).with_name("libhardtris.so")))
free = ctypes.CDLL(None).free
free.argtypes, free.restype = [c_void_p], None

# The result's type, then those of the arguments.
TYPES: dict[str, Any] = {"-": None, "p": c_void_p, "s": c_char_p, "i": c_int, "b": c_bool, "c": c_char, "z": c_size_t,
                         "4": c_uint32, "8": c_uint64, "d": c_double}
SIGNATURES = """
    error_new p  error_message sp  error_line 4p  error_column 4p
    limits_new p  limits_set_memory -p8  limits_set_seconds -pd  limits_interrupt -p
    buffer_new p  buffer_stream pp  buffer_bytes ppp  options_new p  options_set ipssp  options_set_stream ipspp
    game_read isppp  game_parse iszspp  game_build i48pzspppp  game_write ippp  game_meta sps
    game_width 4p  game_height pp  game_piece_count pp  game_piece cp8  game_goal_number pp  game_rule sps
    certificate_read isppp  certificate_parse iszspp  certificate_write ippp  certificate_tokens pp
    board_cells ipppppp  placements_played ippppp  placements_next ippppp
    placements_count zp  placements_token spz  placements_cells ppzp
    verify ippsppp  verdict_reason sp  verdict_count ppi  verdict_fault bppppp  verdict_write ipppippp
    instance_read ispppp  instance_build ipzpp  instance_count zp  instance_number ppz
    instance_generate ippppp  instance_witness pp  instance_set_witness ipspp  partition ipppp
    groups_build ipzpp  groups_count zp  groups_group_of zpz
    reduce_options_new p  reduce_options_set ipssp  reduce_options_set_notes -pp
    reduce ippppp  certify ippppp  partial_play ippppp  extract ippppp
    solve ippppppp  solution_answer ip  solution_is_optimal bp  solution_play pp  solution_value sp
    solution_cause sp  count_plays ippppp  encode ippppp  encode_instance ippppp  render ipppppp
    audit_run ippppp  audit_game pp  audit_play pp  audit_write ipsipp  audit_write_lean ipppp  audit_write_paper ipppp
""".split()
for _name, _types in zip(SIGNATURES[::2], SIGNATURES[1::2]):
    _function = getattr(c, f"ht_{_name}")
    _function.restype, *_function.argtypes = (TYPES[letter] for letter in _types)


class Error(Exception):
    """`line` and `column` count from 1, and are None when the failure has no place in a file."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class NoResult(Error):
    """The question is sound, but what it asks for does not exist."""


class InputError(Error, ValueError):
    """A file or an argument is wrong."""


class LimitError(Error):
    """Out of time or memory."""


class InternalError(Error):
    """A fault in hardtris, caught by a cross-check."""


# Everything is written to memory, so a write fails only for want of it.
BY_STATUS: dict[int, type[Error]] = {1: NoResult, 2: InputError, 3: LimitError, 4: InternalError, 5: LimitError}


class Handle:
    """Owns an ht_KIND. Pass it as a pointer, or pass `out` to a call that makes one."""

    def __init__(self, kind: str) -> None:
        self._free = getattr(c, f"ht_{kind}_free")
        self._as_parameter_ = c_void_p()
        self.borrowed: list[object] = []

    @classmethod
    def new(cls, kind: str) -> Handle:
        handle = cls(kind)
        handle._as_parameter_.value = getattr(c, f"ht_{kind}_new")()
        if not handle._as_parameter_:
            raise MemoryError
        return handle

    @property
    def out(self) -> Part:
        return Part(self, ctypes.addressof(self._as_parameter_))

    def __del__(self) -> None:
        self._free(self._as_parameter_)


class Part:
    """A pointer to something that `owner` owns, and so keeps alive."""

    def __init__(self, owner: Handle, address: int) -> None:
        self._owner = owner
        self._as_parameter_ = c_void_p(address)


Pointer = Union[Handle, Part]


class Buffer:
    def __init__(self) -> None:
        self._handle = Handle.new("buffer")
        self.stream = Part(self._handle, c.ht_buffer_stream(self._handle))

    def content(self) -> bytes:
        size = c_size_t()
        address = c.ht_buffer_bytes(self._handle, ctypes.byref(size))
        if not address:
            raise MemoryError
        return bytes((c_char * size.value).from_address(address))

    def text(self) -> str:
        return self.content().decode(errors="replace")


def encoded(text: FilePath) -> bytes:
    if b"\0" in (data := os.fsencode(text)):
        raise InputError(f"found a NUL character in {text!r}")
    return data


# Through Decimal, since int() and str() refuse more than 4,300 digits.
def integer(digits: bytes | str) -> int:
    return int(Decimal(os.fsdecode(digits)))


def digits(number: int) -> str:
    return f"{Decimal(operator.index(number)):f}"


def within(name: str, number: int, low: int, bits: int) -> int:
    """ctypes would wrap a number that is too large."""
    if not low <= operator.index(number) < 1 << bits:
        raise InputError(f"{name} is {digits(number)}, expected at least {low} and less than 2^{bits}")
    return operator.index(number)


def flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} is {value!r}, expected True or False")
    return bool(value)


def taken(address: int | None) -> bytes:
    """A string that the library has handed over."""
    if not address:
        raise MemoryError
    try:
        return ctypes.string_at(address)
    finally:
        free(address)


def call(function: Any, *arguments: object) -> None:
    """Adds the error as the last argument, and raises it."""
    error = Handle.new("error")
    if status := function(*arguments, error):
        raise BY_STATUS[status](c.ht_error_message(error).decode(errors="replace"), c.ht_error_line(error) or None,
                                c.ht_error_column(error) or None)


class Limits:
    def __init__(self, seconds: float | None = None, memory: int | None = None) -> None:
        self._handle = Handle.new("limits")
        self._as_parameter_ = self._handle._as_parameter_
        _in_use[id(self)] = self
        if seconds is not None:
            if not seconds >= 0:
                raise InputError(f"time_limit is {seconds}, expected seconds, 0 or more")
            c.ht_limits_set_seconds(self, seconds)
        if memory is not None:
            c.ht_limits_set_memory(self, within("memory_limit", memory, 1, 63))

    def run(self, function: Any, *arguments: object) -> None:
        """As `call`, on another thread, so that this one can hear Ctrl-C. That thread keeps the arguments alive."""
        done = threading.Event()
        failures: list[Exception] = []

        def work() -> None:
            try:
                call(function, *arguments)
            except Exception as failure:
                failures.append(failure)
            done.set()

        try:
            threading.Thread(target=work, daemon=True).start()
            while not done.wait(0.1):
                pass
        except BaseException:
            c.ht_limits_interrupt(self)
            done.wait(SECONDS_TO_STOP)
            raise
        if failures:
            raise failures.pop().with_traceback(None)


_in_use: weakref.WeakValueDictionary[int, Limits] = weakref.WeakValueDictionary()


def interrupt() -> None:
    """Stops every running call, as a limit does. Python sends Ctrl-C only to the main thread, which can pass it on so."""
    for reference in _in_use.valuerefs():
        if limits := reference():
            c.ht_limits_interrupt(limits)


def options(values: Iterable[tuple[str, object]], kind: str = "options") -> Handle:
    """Leaves out those that are None."""
    handle = Handle.new(kind)
    for name, value in values:
        if isinstance(value, Buffer):
            handle.borrowed.append(value)
            call(c.ht_options_set_stream, handle, encoded(name), value.stream)
        elif value is not None:
            text = (("yes" if value else "no") if isinstance(value, bool) else digits(value) if isinstance(value, int)
                    else os.fspath(value) if isinstance(value, os.PathLike) else str(value))
            call(getattr(c, f"ht_{kind}_set"), handle, encoded(name), encoded(text))
    return handle


def written(writer: Any, *arguments: object) -> str:
    buffer = Buffer()
    call(writer, *arguments, buffer.stream)
    return buffer.text()


def save(path: FilePath, content: bytes) -> None:
    """The file appears whole or not at all."""
    target = Path(os.path.realpath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(content)
        return
    temporary = target.with_name(f".hardtris-{os.getpid()}-{threading.get_ident()}")
    try:
        temporary.write_bytes(content)
        temporary.replace(target)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, os.fspath(path)) from None
    finally:
        temporary.unlink(missing_ok=True)
