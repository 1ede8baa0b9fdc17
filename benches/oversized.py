"""Runs jobs that are far too large, over every command, and checks that each keeps to its budget and stops on time.

    python benches/oversized.py BINARY [SEED [JOBS]]

A job gets `--time-limit` where its command has one, and SIGTERM otherwise. It needs Linux.
"""

import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# What the manual allows beside the budget: for the pages of the program itself, and for its buffers.
CODE_MB = 10
SLACK_MB = 10
LATENESS_SECONDS = 1.0
KILL_AFTER_SECONDS = 5.0
BUDGETS_MB = [10, 20, 50, 100, 300, 1000]

TILES = {
    "square": [
        "L3", "domino", "domino,monomino", "tetrominoes", "pentominoes", "pentominoes:1", "hexominoes:0-1", "T4",
        "Y5", "I4", "I22,domino", "squares", "rectangles", "rectangles:0-1", "bars", "octominoes", "L3:10-,domino",
        "30x30,monomino", "domino:35",
    ],
    "hex": ["dihex", "trihexes", "tetrahexes", "tetrahexes:1"],
    "triangle": ["lozenge", "triamond", "hexiamonds", "hexiamonds:1"],
    "cube": ["domino", "L3", "Y5", "tetracubes", "pentacubes:0-1", "cubes", "1x2x4"],
}  # fmt: skip
SHAPES = {"square": ["aztec", "staircase", "square"], "hex": ["hexagon", "triangle"], "triangle": ["hexagon"]}


@dataclass
class Job:
    arguments: list[str]
    budget_mb: int
    seconds: float


@dataclass
class Outcome:
    code: int
    peak_mb: float
    seconds: float


class Drawer:
    """Draws jobs, and writes their input files to `folder`."""

    def __init__(self, seed: str, folder: Path) -> None:
        self.rng = random.Random(seed)
        self.folder = folder

    def spread(self, low: int, high: int) -> int:
        """Each doubling is as likely as the next."""
        return int(low * (high / low) ** self.rng.random())

    def some(self, chance: float, *options: str) -> list[str]:
        return [word for option in options if self.rng.random() < chance for word in option.split()]

    def odd_tile(self) -> str:
        height, width = self.spread(1, 8), self.spread(2, 12)
        rows = ["#" + "".join(self.rng.choices("#.", k=width - 1)) for _ in range(height)]
        return "/".join(rows)

    def rules(self, grid: str) -> list[str]:
        is_odd = grid == "square" and self.rng.random() < 0.3
        tiles = ",".join(self.odd_tile() for _ in range(self.spread(1, 8))) if is_odd else self.rng.choice(TILES[grid])
        wraps = ["cylinder", "torus", "mobius", "klein"] if grid == "square" else ["cylinder", "torus"]
        options = self.some(0.25, f"--wrap {self.rng.choice(wraps)}") + self.some(0.15, "--gaps")
        return ["--grid", grid, "--tiles", tiles, *options, *self.some(0.15 * (grid == "square"), "--tatami")]

    def board_file(self, most_cells: int) -> str:
        side = self.spread(6, 2000)
        cases = self.spread(1, max(1, most_cells // side**2))
        blocked = self.rng.choice([0.001, 0.03, 0.2])
        rows = ["".join(self.rng.choices(".#", [1 - blocked, blocked], k=side)) + "\n" for _ in range(200)]
        path = self.folder / "boards.txt"
        with path.open("w") as file:
            for _ in range(cases):
                file.write(f"{side} {side}\n")
                file.writelines(self.rng.choices(rows, k=side))
        return str(path)

    def exact_cover_file(self) -> str:
        items = self.spread(100, 20_000)
        length = self.spread(2, items)
        path = self.folder / "problem.dlx"
        with path.open("w") as file:
            print(*range(items), file=file)
            file.writelines(f"{item}\n" for item in range(items) if length > 50)
            for _ in range(self.spread(1, 1_000_000 // length)):
                print(*self.rng.sample(range(items), length), file=file)
        return str(path)

    def board(self, grid: str, most_cells: int = 4_000_000) -> list[str]:
        kind = self.rng.random()
        if grid == "cube":
            return ["--rect", "x".join(str(self.spread(3, 300)) for _ in range(3))]
        if kind < 0.25:
            return [self.board_file(most_cells)]
        if kind < 0.4:
            return ["--shape", f"{self.rng.choice(SHAPES[grid])}:{self.spread(8, 2500)}"]
        return ["--rect", f"{2 * self.spread(1, 4000)}x{2 * self.spread(6, 6000)}"]

    def counting(self) -> list[str]:
        in_parts = self.rng.choice(["--part 1/3", f"--checkpoint {self.folder}/parts", "--verify"])
        return self.some(0.2, "--distinct", "--by all", "--mod 1000000007", "--json") + self.some(0.4, in_parts)

    def command(self, seconds: float) -> list[str]:
        grid = self.rng.choices(list(TILES), [7, 1, 1, 1])[0]
        rules, limit = self.rules(grid), ["--time-limit", str(seconds)]
        names = "count explain series recurrence table show solve pack export boards dlx stress"
        match self.rng.choices(names.split(), [5, 1, 2, 1, 1, 2, 5, 2, 1, 0.5, 1.5, 0.3])[0]:
            case "count":
                return ["count", *self.board(grid), *rules, *self.counting()]
            case "explain":
                return ["count", "--explain", *self.board(grid), *rules, *self.some(0.3, "--distinct")]
            case "series":
                boards = self.rng.choice([["--width", str(self.spread(3, 300))], ["--shape", "square"]])
                return ["series", *boards, "--length", str(self.spread(50, 10_000)), *rules, *self.counting()]
            case "recurrence":
                sizes = ["--width", str(self.spread(3, 40)), "--step", str(2 * self.spread(1, 10**13))]
                return ["series", "--recurrence", *sizes, *rules]
            case "table":
                return ["table", "--size", str(self.spread(20, 1000)), *rules, *self.counting()]
            case "show":
                covers = self.rng.choice(["--all", "--random 1000000", f"--limit 99999 --output {self.folder}/a.svg"])
                return ["show", *self.board(grid), *rules, *covers.split()]
            case "solve":
                options = self.some(0.3, "--unique", "--unique --distinct", "--verify", "--json")
                # The limit is for each board, so there is one.
                return ["solve", *self.board(grid, most_cells=0), *rules, *dict.fromkeys(options), *limit]
            case "pack":
                return ["pack", *self.board(grid), *rules, *self.some(0.3, "--ways", "--show", "--verify")]
            case "dlx":
                return self.rng.choice([["count"], ["solve", *limit]]) + [self.exact_cover_file()]
            case "stress":
                side = str(self.spread(20, 100))
                return ["stress", "--height", side, "--width", side, "--free", side + "0", "--", "cat"]
            case name:
                return [name, *self.board(grid), *rules]

    def job(self) -> Job:
        budget_mb, seconds = self.rng.choice(BUDGETS_MB), round(self.rng.uniform(0.1, 1.5), 2)
        name, *options = self.command(seconds)
        return Job([name, "--memory", f"{budget_mb}M", *options], budget_mb, seconds)


def run(binary: str, job: Job) -> Outcome:
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([binary, *job.arguments], stdin=quiet, stdout=quiet, stderr=quiet)
    signals = [(job.seconds + KILL_AFTER_SECONDS, signal.SIGKILL)]
    if "--time-limit" not in job.arguments:
        signals.append((job.seconds, signal.SIGTERM))
    while True:
        ended, status, usage = os.wait4(child.pid, os.WNOHANG)
        seconds = time.monotonic() - start
        if ended:
            child.returncode = os.waitstatus_to_exitcode(status)
            return Outcome(child.returncode, usage.ru_maxrss * 1024 / 1e6, seconds)
        if signals and seconds > signals[-1][0]:
            os.kill(child.pid, signals.pop()[1])
        time.sleep(0.002)


def main(binary: str, seed: str = "1", jobs: str = "500") -> int:
    faults, refused, most_over, latest = 0, 0, 0.0, 0.0
    for number in range(int(jobs)):
        with tempfile.TemporaryDirectory() as folder:
            job = Drawer(f"{seed}/{number}", Path(folder)).job()
            outcome = run(binary, job)
        over, late = outcome.peak_mb - job.budget_mb, outcome.seconds - job.seconds
        most_over, latest, refused = max(most_over, over), max(latest, late), refused + (outcome.code == 2)
        if over > CODE_MB + SLACK_MB or late > LATENESS_SECONDS or outcome.code not in (0, 1, 2, 3, -signal.SIGTERM):
            faults += 1
            print(f"job {number}: exit {outcome.code}, {over:+.0f} MB, {late:+.1f} s: {shlex.join(job.arguments)}")
    print(f"{faults} of {jobs} at fault, {refused} not accepted; at worst {most_over:+.1f} MB and {latest:+.2f} s")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
