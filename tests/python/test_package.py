"""The installed package, as its users meet it."""

import doctest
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
    for result in [board, boardcover.Board((2, 2, 2)), *covers]:
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result and copy._repr_svg_() == result._repr_svg_()
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
    assert pickle.loads(pickle.dumps(boardcover.covers((4, 6))))[3] == boardcover.covers((4, 6))[3]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_child_counts_after_its_parent_has():
    whole = boardcover.count((21, 21))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(boardcover.count, [(21, 21)] * 2).get(120) == [whole] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_another_thread_can_run_and_interrupt_an_endless_count():
    handler, started = signal.signal(signal.SIGINT, signal.default_int_handler), threading.Event()
    threading.Thread(target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        boardcover.count((30, 30), engine="backtrack", progress=lambda fraction: started.set())
    signal.signal(signal.SIGINT, handler)


def test_the_command_is_installed():
    command = Path(sys.executable).parent / "boardcover"
    assert subprocess.run([command], input=SAMPLE, text=True, capture_output=True, check=True).stdout == "0\n2\n1514\n"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_are_true(page):
    text = (ROOT / page).read_text().replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert results.attempted > 0 and results.failed == 0
