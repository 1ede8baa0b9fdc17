"""The answers that are more than a number. All of them pickle."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from . import _native
from ._native import Cover

T = TypeVar("T")

_FIRST_BATCH = 64
_LARGEST_BATCH = 16384
# Python refuses to write an int of more digits than its limit, which is at least 640.
_LONGEST_SHOWN = 10**600


def _shown(value: object) -> str:
    """The `repr` of a value, with very long ints cut down to their size."""
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, int) and abs(value) >= _LONGEST_SHOWN:
        return f"about {'-' if value < 0 else ''}10**{math.log10(abs(value)):.2f}"
    return repr(value)


def _shown_fields(result: Recurrence | Packing) -> str:
    fields = ", ".join(f"{name}={_shown(value)}" for name, value in result._asdict().items())
    return f"{type(result).__name__}({fields})"


class Explanation(NamedTuple):
    """How a board would be counted. Time and memory are rough, and a figure that cannot be told is None."""

    method: str
    strategy: str
    frontier: int
    seconds: float | None
    bytes: int | None
    parts: int | None


class Recurrence(NamedTuple):
    """A proved recurrence, which gives every term after the initial ones."""

    coefficients: list[int]
    initial_terms: list[int]
    formula: str
    generating_function: str

    def __repr__(self) -> str:
        return _shown_fields(self)


class Packing(NamedTuple):
    """The most tiles that fit, the number of such packings if it was asked, and one of them."""

    tiles: int
    ways: int | None
    cover: Cover | None

    def __repr__(self) -> str:
        return _shown_fields(self)


@dataclass(frozen=True)
class Solution(Generic[T]):
    """A cover or the reason for none, and if that was asked, whether there is a second."""

    status: Literal["covered", "impossible", "unknown"]
    cover: T | None
    reason: str | None
    unique: bool | None
    second: T | None


class Covers:
    """All covers of a board, in the command's order. Iterate over it, index it, or sample it."""

    def __init__(self, board: object, options: dict[str, Any]) -> None:
        self._arguments = board, {name: value for name, value in options.items() if name != "progress"}
        self._listing = _native.Listing(board, options)
        self.count: int = self._listing.count()

    def __reduce__(self) -> tuple[type[Covers], tuple[object, dict[str, Any]]]:
        return Covers, self._arguments

    def __repr__(self) -> str:
        return f"<{_shown(self.count)} covers>"

    def __getitem__(self, index: int) -> Cover:
        index = operator.index(index)
        if not -self.count <= index < self.count:
            raise IndexError("there is no such cover")
        return self._listing.starting_at(index % self.count, 1)[0]

    def __iter__(self) -> Iterator[Cover]:
        index, amount = 0, _FIRST_BATCH
        while index < self.count:
            yield from self._listing.starting_at(index, amount)
            index, amount = index + amount, min(16 * amount, _LARGEST_BATCH)

    def sample(self, n: int, seed: int | None = None) -> list[Cover]:
        """`n` independent and exactly uniform covers. A seed gives what it gives the command."""
        return self._listing.sample(n, random.getrandbits(64) if seed is None else seed)
