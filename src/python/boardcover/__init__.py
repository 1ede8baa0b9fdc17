"""Counts exactly the ways to cover a board with tiles.

>>> import boardcover
>>> boardcover.count((6, 10), tiles="pentominoes:1", distinct=True)
2339

A board is text, a list of rows, an array, a set of cells, a tuple of sides, a `Board` or a `Puzzle`.
Every function takes the keywords of `Options`, which keep the command's names. Long work releases
the GIL, and stops on Ctrl-C.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypedDict, overload

from . import _native
from ._native import Board, Cover, ExactCover, Puzzle, read
from .errors import Error, InputError, LimitError, MemoryLimitError, TimeLimitError, VerificationError
from .results import Covers, Explanation, Packing, Recurrence, Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = _native.VERSION
__all__ = [
    "Board", "Cover", "Covers", "Error", "ExactCover", "Explanation", "InputError", "LimitError", "MemoryLimitError",
    "Options", "Packing", "Puzzle", "Recurrence", "Solution", "TimeLimitError", "VerificationError", "count",
    "count_many", "covers", "explain", "export", "generate", "merge", "pack", "pack_many", "part", "read",
    "read_puzzles", "recurrence", "select", "series", "solve", "solve_many", "table", "tiles",
]  # fmt: skip


class _Array(Protocol):
    def tolist(self) -> Any: ...


BoardLike: TypeAlias = str | Board | Puzzle | Sequence[Any] | AbstractSet[tuple[int, ...]] | _Array
_Cells: TypeAlias = Iterable[Sequence[int]]
TilesLike: TypeAlias = str | _Cells | Iterable[_Cells | tuple[str, _Cells]] | Mapping[str, _Cells]
Folder: TypeAlias = str | PathLike[str] | None


class Options(TypedDict, total=False):
    """The command's options. `progress` is called now and then with the fraction done."""

    tiles: TilesLike | None
    orientations: str | None
    disconnected: bool
    grid: str | None
    wrap: str | None
    gaps: bool
    tatami: bool
    cells: str | None
    layout: str | None
    placed: bool
    mod: int | float | str | None
    distinct: bool
    verify: bool
    engine: str | None
    threads: int | None
    memory: int | float | str | None
    progress: Callable[[float], object] | None


def _section(width: int | tuple[int, int]) -> list[int]:
    return list(width) if isinstance(width, tuple) else [width]


@overload
def count(
    board: BoardLike | ExactCover, *, by: None = None, checkpoint: Folder = None, **options: Unpack[Options]
) -> int: ...
@overload
def count(board: BoardLike, *, by: str, checkpoint: Folder = None, **options: Unpack[Options]) -> list[int]: ...
def count(
    board: BoardLike | ExactCover, *, by: str | None = None, checkpoint: Folder = None, **options: Unpack[Options]
) -> Any:
    """The number of covers; or with `by`, the numbers with 0, 1, 2, ... copies of those tiles.

    With a `checkpoint` folder, finished parts are kept there, and the same call resumes.
    """
    keywords = {"by": by, **options}
    if checkpoint is not None:
        return merge(_native.count_in_parts([board], (1, 1), checkpoint, keywords))[0]
    return _native.count(board, keywords)


def count_many(boards: Iterable[BoardLike], *, by: str | None = None, **options: Unpack[Options]) -> list[Any]:
    """What `count` gives for each board, on all threads."""
    return _native.count_many(list(boards), {"by": by, **options})


def part(board: BoardLike | ExactCover, i: int, n: int, *, by: str | None = None, **options: Unpack[Options]) -> str:
    """Part `i`, from 1, of a count that is split in `n`, as the text of a part file."""
    return _native.count_in_parts([board], (i, n), None, {"by": by, **options})[0]


def merge(parts: Iterable[str]) -> list[Any]:
    """The counts that the texts of all parts of a job make: one for each of its boards."""
    return _native.merge(list(parts))


def explain(board: BoardLike | ExactCover, *, by: str | None = None, **options: Unpack[Options]) -> Explanation:
    """The route that `count` would take, within about a second."""
    return Explanation(*_native.explain(board, {"by": by, **options}))


def series(
    width: int | tuple[int, int] | None = None,
    *,
    length: int,
    step: int = 1,
    shape: str | None = None,
    by: str | None = None,
    **options: Unpack[Options],
) -> list[Any]:
    """The counts for n from 0 to `length`: of `step * n` rows of `width`, or of the `shape` of size n."""
    if (width is None) == (shape is None) or (shape is not None and step != 1):
        raise InputError("a series takes either a width and a step, or a shape")
    return _native.series([] if width is None else _section(width), shape, step, length, {"by": by, **options})


def table(size: int, *, step: int = 1, by: str | None = None, **options: Unpack[Options]) -> list[list[Any]]:
    """For n and k from 1 to `size`, the count of n rows and `step * k` columns, as a list of rows."""
    sides = range(1, size + 1)
    counts = _native.table([(n, step * k) for n in sides for k in sides], {"by": by, **options})
    return [counts[row * size : (row + 1) * size] for row in range(size)]


def recurrence(width: int | tuple[int, int], *, step: int = 1, **options: Unpack[Options]) -> Recurrence:
    """The shortest linear recurrence of a strip's series, proved."""
    return Recurrence(*_native.recurrence(_section(width), step, options))


def solve(
    board: BoardLike, *, seed: int = 0, time_limit: float | None = None, **options: Unpack[Options]
) -> Cover | None:
    """Any one cover, or None if there is provably none. `solve_many` gives the reason too."""
    (solution,) = solve_many([board], seed=seed, time_limit=time_limit, **options)
    if solution.status == "unknown":
        raise TimeLimitError("the time limit passed")
    return solution.cover


def solve_many(
    boards: Iterable[BoardLike],
    *,
    unique: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> list[Solution[Cover]]:
    """For each board a cover or the reason for none; with `unique`, also a second cover or a proof of none."""
    return [Solution(*verdict) for verdict in _native.solve_many(list(boards), (unique, seed, time_limit), options)]


def select(
    problem: ExactCover,
    *,
    unique: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> Solution[list[list[str]]]:
    """As `solve_many`, for one exact-cover problem. A cover is a list of options, each a list of items."""
    return Solution(*_native.select(problem, (unique, seed, time_limit), options))


def pack(board: BoardLike, **options: Unpack[Options]) -> int:
    """The most tiles that fit with no overlap, proved. `pack_many` gives a packing too."""
    return pack_many([board], **options)[0].tiles


def pack_many(boards: Iterable[BoardLike], *, ways: bool = False, **options: Unpack[Options]) -> list[Packing]:
    """A best packing of each board, and with `ways` the number of them. It takes BOARDCOVER2's cases too."""
    return [Packing(*packing) for packing in _native.pack_many(list(boards), ways, options)]


def covers(board: BoardLike, **options: Unpack[Options]) -> Covers:
    """All covers, to iterate over, index and sample. It counts them first."""
    return Covers(board, dict(options))


def export(board: BoardLike, **options: Unpack[Options]) -> ExactCover:
    """The board and its tiles as an exact-cover problem, which prints in the format of Knuth's DLX1."""
    return _native.export(board, options)


def tiles(
    spec: TilesLike, *, orientations: str = "free", grid: str | None = None, disconnected: bool = False
) -> list[tuple[str, list[tuple[int, ...]]]]:
    """The name and the cells of each tile of a spec."""
    return _native.list_tiles({"tiles": spec, "orientations": orientations, "grid": grid, "disconnected": disconnected})


def read_puzzles(
    data: str | bytes,
    format: str = "puzzle",
    *,
    cells: str | None = None,
    orientations: str = "free",
    grid: str | None = None,
    disconnected: bool = False,
) -> list[Puzzle]:
    """The boards of a file that holds their pieces too, in the format `puzzle` or `burrtools`."""
    keywords = {"cells": cells, "orientations": orientations, "grid": grid, "disconnected": disconnected}
    return _native.read_puzzles(data.encode() if isinstance(data, str) else data, format, keywords)


def generate(
    cases: int, *, seed: int, height: int = 20, width: int = 20, free: int = 50, **options: Unpack[Options]
) -> list[Board]:
    """Random boards within the judge's limits, or others: those of the command's `generate`."""
    return _native.generate(cases, seed, (height, width, free), options)
