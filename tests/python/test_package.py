"""The installed package, as its users meet it."""

import doctest
import io
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

import boardcover

ROOT = Path(__file__).parents[2]
SAMPLE = (ROOT / "tests/data/sample.txt").read_text()


def test_every_form_of_a_board_gives_the_same_count():
    cells = {(row - 7, column) for row in range(4) for column in range(6)}
    for board in ["......\n" * 4, ["......"] * 4, [[True] * 6] * 4, numpy.ones((4, 6), bool), cells, (4, 6)]:
        assert boardcover.count(board) == boardcover.count(boardcover.Board(board)) == 18
    assert boardcover.count(numpy.ones((3, 3, 3), bool)) == boardcover.count((3, 3, 3)) == 5328
    assert boardcover.count("110\n100", cells="1") == 1
    assert boardcover.count_many(boardcover.read(SAMPLE)) == [0, 2, 1514]


def test_lines_characters_sets_and_numbers_are_boards():
    rows = ["#..", "...", "..#", "#.."]
    cells = {(row, column): None for row in range(4) for column in range(3) if rows[row][column] == "."}
    bits = [[int(mark == ".") for mark in row] for row in rows]
    forms = [
        io.StringIO("\n".join(rows)).readlines(),
        io.StringIO("4 3\r\n" + "\r\n".join(rows) + "\r\n", newline="").readlines(),
        list("\n".join(rows)),
        [list(row) for row in rows],
        numpy.array([list(row) for row in rows]),
        cells.keys(),
        bits,
        numpy.array(bits),
        numpy.array(bits, float),
    ]
    for form in forms:
        assert boardcover.Board(form) == boardcover.Board(rows), form
    assert boardcover.Board(1 - numpy.array(bits), cells="0") == boardcover.Board(rows)
    assert boardcover.Board(numpy.full((2, 3, 4), ".")) == boardcover.Board(numpy.ones((2, 3, 4), int))
    with pytest.raises(boardcover.InputError, match="cells or rows"):
        boardcover.count([(0, 0), (0, 1), (1, 0)])
    with pytest.raises(boardcover.InputError, match="has 2"):
        boardcover.count([[0, 0], [0, 1], [0, 2]])


def test_tiles_may_be_cells():
    corner, domino = {(0, 0), (0, 1), (1, 0)}, [(5, -1), (5, 0)]
    assert boardcover.count((4, 6), tiles=corner) == boardcover.count((4, 6), tiles=[corner]) == 18
    assert boardcover.count((4, 4), tiles=numpy.array(domino)) == 36
    assert boardcover.count((2, 4), tiles={"L": corner, "I:1": domino}) == boardcover.count((2, 4), tiles="L3,domino:1")
    assert boardcover.count((2, 2), tiles=[("I", domino), ("o", [(0, 0)])], by="I") == [1, 4, 2]
    soma = [(f"{name}:1", cells) for name, cells in boardcover.tiles("soma")]
    assert boardcover.count((3, 3, 3), tiles=soma, distinct=True) == 240
    with pytest.raises(boardcover.InputError, match="range of copies"):
        boardcover.count((2, 2), tiles={"I:3-1": domino})


def test_a_float_is_a_modulus_only_where_it_is_exact():
    assert boardcover.count((15, 15), mod=1e9 + 7, memory=1e9) == boardcover.count((15, 15)) % (10**9 + 7)
    for modulus in [1e18 + 9, 7.5, float("nan")]:
        with pytest.raises(boardcover.InputError):
            boardcover.count((3, 2), mod=modulus)


def test_placed_pieces_puzzles_and_matrices():
    hinted = boardcover.Board("bb.\nb..", placed=True)
    assert boardcover.count(hinted) == boardcover.count("bb.\nb..", placed=True) == 1
    (drawn,) = boardcover.read_puzzles("XXX\nXXX\n\nXX\nX\n\nXX\n X")
    assert boardcover.count(drawn) == boardcover.covers(drawn).count == 2
    assert boardcover.count_many([drawn, (4, 6)]) == [2, 18] and boardcover.pack(drawn) == 2
    with pytest.raises(boardcover.InputError, match="own pieces"):
        boardcover.count(drawn, tiles="domino")
    first = boardcover.read_puzzles((ROOT / "tests/data/cases/dominoes.xmpuzzle").read_bytes(), "burrtools")[0]
    assert boardcover.count(pickle.loads(pickle.dumps(first))) == boardcover.count(first) > 0
    assert boardcover.count(boardcover.ExactCover.from_matrix(numpy.array([[1, 0], [0, 1], [1, 1]]))) == 2


def test_boards_and_covers_are_hashable_and_a_cover_is_an_array():
    assert len({boardcover.Board((2, 3)), boardcover.Board("...\n..."), boardcover.Board((3, 2))}) == 2
    covers = boardcover.covers((6, 6))
    assert len({*covers, *covers.sample(50, seed=1)}) == 162
    cover = boardcover.solve(["..#", ".##", "#..", "##."])
    assert cover.array == numpy.asarray(cover).tolist() == [[0, 0, -1], [0, -1, -1], [-1, 1, 1], [-1, -1, 1]]
    assert numpy.asarray(boardcover.solve((2, 3, 4))).shape == (2, 3, 4)


def test_results_of_any_length_have_a_repr():
    assert repr(boardcover.covers((2, 45_000))) == "<about 10**4515.45 covers>"
    assert "ways=about 10**5000.00" in repr(boardcover.Packing(1, 10**5000, None))
    assert "[about -10**5000.00, 2]" in repr(boardcover.Recurrence([-(10**5000), 2], [], "", ""))


def test_options_keep_the_names_of_the_command():
    assert boardcover.count((6, 6), wrap="torus", mod="1e3", verify=True, threads=1, memory="1G") == 744
    assert boardcover.count((2, 2), tiles="domino,monomino", by="domino") == [1, 4, 2]
    assert boardcover.count((4, 4), tiles="domino", tatami=True, mod=None) == 2
    assert boardcover.count(boardcover.Board.shape("hexagon", 3, grid="triangle")) == 980
    assert boardcover.count_many([(1, 2)], tiles="domino", gaps=True) == [2]
    assert boardcover.explain((24, 24)).method == "packed table"


def test_a_count_of_any_length_is_an_int():
    assert boardcover.count((2, 3_000_000)) == 2**1_000_000


def test_series_tables_and_recurrences():
    assert boardcover.series(width=4, step=3, length=3) == [1, 4, 18, 88]
    assert boardcover.series(shape="aztec", length=3, tiles="domino") == [1, 2, 8, 64]
    assert boardcover.table(2, tiles="domino") == [[0, 1], [1, 2]]
    assert boardcover.recurrence((2, 2), tiles="domino").coefficients == [3, 3, -1]


def test_solving_packing_and_exact_cover():
    assert boardcover.solve("..\n.#").tiles == [("L3", [(0, 0), (0, 1), (1, 0)])]
    assert boardcover.solve((3, 3)) is None
    none, two = boardcover.solve_many([(2, 2), (2, 3)], unique=True)
    assert "multiple of 3" in none.reason and two.unique is False and two.second != two.cover
    assert boardcover.pack((7, 7), tiles="S4") == 9
    assert boardcover.pack_many([(2, 2)], ways=True)[0][:2] == (1, 4)
    assert boardcover.count(boardcover.export((6, 6))) == 162
    assert boardcover.select(boardcover.ExactCover("a b\na\na b"), unique=True).cover == [["a", "b"]]


def test_covers_iterate_index_and_sample():
    covers = boardcover.covers((6, 6))
    listed = list(covers)
    assert covers.count == len({str(cover) for cover in listed}) == 162
    assert covers[100] == listed[100] and covers[-1] == listed[161]
    assert covers.sample(5, seed=1) == covers.sample(5, seed=1) != covers.sample(5, seed=2)
    with pytest.raises(IndexError):
        covers[162]


def test_parts_and_checkpoints(tmp_path):
    whole = boardcover.count((15, 15))
    assert boardcover.merge(boardcover.part((15, 15), i, 3) for i in (1, 2, 3)) == [whole]
    assert boardcover.count((15, 15), checkpoint=tmp_path) == whole and list(tmp_path.glob("*.json"))


def test_progress_only_rises_across_the_parts_of_a_checkpoint(tmp_path):
    fractions = []
    boardcover.count((21, 24), checkpoint=tmp_path, progress=fractions.append)
    assert len(list(tmp_path.glob("*.json"))) > 2
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_errors_are_typed_and_have_the_messages_of_the_command():
    with pytest.raises(boardcover.InputError, match="did you mean `domino`"):
        boardcover.count((2, 2), tiles="dominoe")
    with pytest.raises(ValueError, match="line 2"):
        boardcover.count("...\n..")
    with pytest.raises(boardcover.MemoryLimitError, match="budget"):
        boardcover.count((60, 60))
    with pytest.raises(boardcover.TimeLimitError):
        boardcover.solve((30, 40), tiles="pentominoes:20", time_limit=1e-6)
    with pytest.raises(TypeError, match="tile"):
        boardcover.count((2, 2), tile="domino")


def test_results_pickle_and_draw_themselves():
    board = boardcover.Board.shape("hexagon", 2, grid="triangle")
    covers = [boardcover.solve(board), boardcover.solve((3, 3, 3), tiles="soma:1"), boardcover.solve((3, 3), wrap="torus")]
    checkered = boardcover.Board({(0, 0), (0, 2), (1, 1), (2, 0), (2, 2)}, grid="hex")
    hinted = boardcover.Board("bb.\nb..", placed=True)
    for result in [board, checkered, hinted, boardcover.Board((2, 2, 2)), boardcover.solve(hinted), *covers]:
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result and copy._repr_svg_() == result._repr_svg_()
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
    assert pickle.loads(pickle.dumps(boardcover.covers((4, 6))))[3] == boardcover.covers((4, 6))[3]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_child_counts_after_its_parent_has():
    whole = boardcover.count((21, 21))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(boardcover.count, [(21, 21)] * 2).get(120) == [whole] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_covers_from_before_a_fork_serve_the_child():
    covers = boardcover.covers((18, 18), threads=2)
    expected = covers.sample(1, seed=1)
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(covers.sample(1, seed=1) != expected))
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


def test_a_counting_daemon_thread_does_not_crash_the_exit():
    script = """
import atexit, threading, time, boardcover
started = threading.Event()
def count():
    boardcover.count((30, 30), engine="backtrack", progress=lambda fraction: started.set())
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
threading.Thread(target=count, daemon=True).start()
started.wait()
slow = SlowToGo()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="it limits its address space")
def test_the_default_budget_follows_the_machine():
    script = """
import resource, time, boardcover
def refusal():
    try:
        boardcover.count((60, 60), threads=1)
    except boardcover.MemoryLimitError as error:
        return str(error).split()[-2:]
before = refusal()
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, -1))
time.sleep(0.3)
size, unit = refusal()
assert unit == "MB" and float(size) < 200 and [size, unit] != before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def assert_interruptible(call):
    """`call` takes a `progress` function. Another thread, which needs the GIL, then sends Ctrl-C."""
    handler, started = signal.signal(signal.SIGINT, signal.default_int_handler), threading.Event()
    threading.Thread(target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        call(lambda fraction: started.set())
    signal.signal(signal.SIGINT, handler)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_another_thread_can_run_and_interrupt_long_work():
    assert_interruptible(lambda progress: boardcover.count((30, 30), engine="backtrack", progress=progress))
    assert_interruptible(lambda progress: boardcover.generate(10**12, seed=1, progress=progress))
    assert_interruptible(lambda progress: boardcover.export((200, 200), tiles="pentominoes", progress=progress))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_wait_for_a_lock_can_be_interrupted(tmp_path):
    import fcntl

    boardcover.count((6, 6), checkpoint=tmp_path)
    (part,) = tmp_path.iterdir()
    part.unlink()
    with (tmp_path / f".{part.stem}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert_interruptible(lambda progress: boardcover.count((6, 6), checkpoint=tmp_path, progress=progress))
    assert not part.exists()


def test_the_command_is_installed():
    command = Path(sys.executable).parent / "boardcover"
    assert subprocess.run([command], input=SAMPLE, text=True, capture_output=True, check=True).stdout == "0\n2\n1514\n"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_are_true(page):
    text = (ROOT / page).read_text().replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert results.attempted > 0 and results.failed == 0
