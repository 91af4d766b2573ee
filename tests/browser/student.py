"""A visitor with synthetic data and settings of their own, who checks that they never see anyone else's."""

import io
import os
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv

from tests.browser import harness
from tests.browser.visitor import Visitor
from tests.synthetic import synthetic

PAGES = ("decide", "diagnose", "compare", "learn", "present", "data", "")
ROWS = (500, 5_000, 20_000, 100_000)


class Student(Visitor):
    def __init__(self, url: str, number: int, rows: int) -> None:
        super().__init__(url)
        self.number, self.rows, self.random = number, rows, random.Random(number)
        self.goal: str | None = None

    def make_file(self) -> None:
        seed = self.random.randrange(2**32)
        self.name = f"student-{self.number}-{seed}.csv"
        self.truth, scores = synthetic(self.rows, self.random.uniform(0.1, 0.5), seed=seed)
        self.scores = scores.round(6)
        pyarrow.csv.write_csv(pa.table({"label": self.truth, "score": self.scores}), file := io.BytesIO())
        self.file = file.getvalue()

    def use_file(self) -> None:
        self.go_to("data")
        self.upload(self.name, self.file)
        self.press("Use this data")
        self.threshold, self.goal = 0.5, None
        self.check()

    def drag(self) -> None:
        """On Explore."""
        self.threshold = self.random.choice(self.boards[0]["frames"]["value"])
        self.release_slider(self.threshold)
        self.check()

    def set_goal(self) -> None:
        """On Decide."""
        self.enter("selectbox", "Goal", "Catch enough (recall, sensitivity)")
        self.goal = f"{50 + self.number % 50}%"
        self.enter("text_input", "Recall at least", self.goal)
        self.check()

    def visit(self, page: str) -> float:
        seconds = self.go_to(page)
        self.check()
        if page == "decide":
            targets = [field.value for field in self.all("text_input") if field.label == "Recall at least"]
            assert targets == ([self.goal] if self.goal else []), "another's goal is set"
        return seconds

    def check(self) -> None:
        boards = self.boards
        shown = self.text + "".join(board["html"] for board in boards)
        assert set(re.findall(r"student-(\d+)-\d+\.csv", shown)) <= {str(self.number)}, (
            "another's file is named"
        )
        assert 'role="alert">' not in self.text, f"an error on /{self.page}"
        assert float(self.link["threshold"]) == self.threshold
        if self.page == "":
            assert self.name in shown
            assert boards[0]["value"] == self.threshold
            frames = boards[0]["frames"]
            stop, flagged = frames["value"].index(self.threshold), self.scores >= self.threshold
            for cell, cases in (("tp", self.truth), ("fp", ~self.truth)):
                assert frames[cell][stop] == f"{np.count_nonzero(flagged & cases):,}"


@contextmanager
def server(**environment: str) -> Iterator[tuple[str, psutil.Process]]:
    """Its address and process."""
    port = harness.free_port()
    url = f"http://127.0.0.1:{port}"
    command = [harness.PROGRAMS / "threshold-lab", "--port", port, "--no-browser"]
    settings = {**os.environ, **environment}
    with harness.running(command, f"{url}/_stcore/health", env=settings) as process:
        yield url, psutil.Process(process.pid)


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 2**20


def attend(url: str, number: int, pauses: tuple[float, float], tours: int) -> list[float]:
    """Upload, then drag and tour the pages, as often as asked. Returns the seconds of each page switch."""
    student, switches = Student(url, number, ROWS[number % len(ROWS)]), []

    def pause() -> None:
        time.sleep(student.random.uniform(*pauses))

    student.make_file()
    pause()
    with student:
        pause()
        student.use_file()
        for _ in range(tours):
            pause()
            student.drag()
            for page in PAGES:
                pause()
                switches.append(student.visit(page))
                if page == "decide" and not student.goal:
                    pause()
                    student.set_goal()
    return switches


def class_switches(url: str, size: int, pauses: tuple[float, float], tours: int) -> list[float]:
    with ThreadPoolExecutor(size) as pool:
        visits = [pool.submit(attend, url, number, pauses, tours) for number in range(size)]
        return [seconds for visit in visits for seconds in visit.result()]
