"""The screens of the Learn page: a lesson, the playground and the glossary."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evaluator.board.format import Board
from evaluator.notices import InputError
from evaluator.report.course import COURSE_FILE, course_page
from evaluator.tasks.binary import BinaryTask
from evaluator.ui.screens import course
from evaluator.ui.session import links, store
from evaluator.ui.widgets import mount
from evaluator.ui.widgets.download import download_button
from evaluator.ui.widgets.fields import bound
from evaluator.ui.widgets.text import say
from evaluator.views.lessons import glossary, subjects
from evaluator.views.lessons.address import Position, playground_from, playground_link
from evaluator.views.lessons.lesson import Content, Lesson, nearest
from evaluator.views.lessons.playground import ABOUT, KNOBS
from evaluator.views.lessons.snippets import Snippet
from evaluator.views.lessons.subjects import Subject

_ON_OWN_DATA = {"on": "my-data"}


@dataclass(frozen=True)
class _Taught:
    """A lesson on one set of data."""

    subject: Subject
    content: Content
    board: Callable[[int], Board]


def _teach(lesson: Lesson, subject: Subject) -> _Taught:
    content = lesson.teach(subject)
    return _Taught(subject, content, cache(partial(lesson.board, content)))


@cache  # between visitors, since it holds nothing of theirs
def _on_course_data(lesson: Lesson) -> _Taught:
    return _teach(lesson, lesson.subject())


def _own_task() -> BinaryTask | str:
    """What the other pages show, or why lessons cannot run on it."""
    visitor = store.visitor()
    if visitor.data is None:
        return "No data is loaded: open a file on the Data page."
    task = visitor.binary
    return reason if (reason := subjects.unsuitable(task)) or task is None else task


def _on_own_data(lesson: Lesson) -> _Taught | str:
    """Or why not."""
    visitor, task = store.visitor(), _own_task()
    if isinstance(task, str):
        return task
    subject = visitor.remember("lesson subject", lambda: subjects.own(task))
    return visitor.remember(("lesson", lesson.name), lambda: _teach(lesson, subject))


def _toolbar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key="context")


def _code(snippet: Snippet, file: Callable[[], str] | None = None) -> None:
    with st.popover("Code", icon=":material/code:", type="tertiary"):
        say("This prints the numbers on screen, which follow each #. Counts come as TN, FP, FN, TP.", "quiet")
        if file:
            label = f"Download your data as {subjects.FILE}, for the code to read"
            download_button(label, subjects.FILE, lambda: file().encode())
        st.code(snippet.text, "python", wrap_lines=True)


def _hand_out() -> None:
    with st.popover("Hand out", icon=":material/download:", type="tertiary"):
        say("The whole course as one file, which needs no server or network and opens on a phone.", "quiet")
        download_button("Download the course", COURSE_FILE, lambda: course_page().encode(), type="primary")
        if course.progress().on_own_data and not isinstance(task := _own_task(), str):
            say("On your data it holds names, counts and curves, as a report does, and no rows.", "quiet")
            name = f"my-{COURSE_FILE}"
            download_button("Download it on my data", name, lambda: course_page(task).encode())
        say(
            "Or share this page's address, which opens the lesson as you set it. For that, students must "
            "reach this server: see docs/hosting.md. A plan for 45 minutes is in docs/teaching.md.",
            "quiet",
        )


def _data_choice(progress: course.Progress) -> None:
    st.toggle(
        "Use my data",
        help="Runs the lesson on the data that the other pages show.",
        **bound("lesson-on-own-data", progress.on_own_data, partial(setattr, progress, "on_own_data")),
    )


@contextmanager
def _reading_link() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        say(f"Part of this link could not be read. {error}", "warning")


def show_lesson(lesson: Lesson) -> None:
    progress, visitor = course.progress(), store.visitor()
    if link := course.link_followed():
        progress.on_own_data = _ON_OWN_DATA.items() <= link.items()
    takes_data = not all(scene.example for scene in _on_course_data(lesson).content.scenes)
    own = _on_own_data(lesson) if takes_data and progress.on_own_data else ""
    is_own = isinstance(own, _Taught)
    taught = own if isinstance(own, _Taught) else _on_course_data(lesson)
    key = f"lesson-{lesson.name}-{visitor.edition if is_own else 'course'}"
    if link:
        with _reading_link():
            progress.go(key, Position.from_link(link, taught.content))
    at = progress.position(key, taught.content)
    links.add_to_place(at.to_link(taught.content) | (_ON_OWN_DATA if progress.on_own_data else {}))
    scene, task = taught.content.scenes[at.scene], taught.subject.task

    with _toolbar():
        if scene.example:
            course.about(*scene.example)
        else:
            course.about(*task.heading(), notices=task.notices() if is_own else ())
        if takes_data:
            _data_choice(progress)
        needs_file = is_own and not scene.example
        _code(scene.snippet(at.value), partial(subjects.as_file, task) if needs_file else None)
        _hand_out()
        course.back_and_next(lesson.name)
    if own and isinstance(own, str):
        # The key tells the styles that there is less room.
        with st.container(key="lesson-with-message"):
            say(f"{own} The lesson runs on the course's data instead.", "info")
            _play(lesson, taught, key, at)
    else:
        _play(lesson, taught, key, at)


def _play(lesson: Lesson, taught: _Taught, key: str, at: Position) -> None:
    """Show a scene, and act on what is moved or pressed in it."""
    progress, content = course.progress(), taught.content
    stops = content.scenes[at.scene].control.values

    def move(to: float) -> None:
        progress.positions[key, at.scene] = replace(at, value=nearest(stops, to))

    packed = taught.board(at.scene).packed
    emitted = mount.show(packed, key, at.value, move, picked=at.picked, focus=course.has_stepped())
    match (emitted or "").split():
        case ["done"]:
            progress.done.add(lesson.name)
        case ["next"]:
            course.step(lesson.name, 1)
        case ["scene", number]:
            progress.scenes[key] = int(number)
        case ["pick", *values]:
            progress.go(key, replace(at, picked=tuple(values)))
        case ["show", number]:
            question = content.questions[int(number)]
            progress.scenes[key] = question.scene
            if question.shown_at is not None:
                progress.go(key, Position(question.scene, question.shown_at))
        case _:
            return
    st.rerun()


def show_playground() -> None:
    progress = course.progress()
    if link := course.link_followed():
        with _reading_link():
            progress.playground = playground_from(link)
        progress.moving = link["slider"] if link.get("slider") in KNOBS else course.Progress.moving
    playground, moving = progress.playground, progress.moving
    links.add_to_place(playground_link(playground) | {"slider": moving})
    with _toolbar():
        course.about(*ABOUT)
        send = st.button(
            "Send to the other pages",
            type="primary",
            help=f"These {playground.curves.size:,} cases replace the data that is loaded now.",
        )
        _code(playground.snippet())
        _hand_out()
        course.back_and_next("playground")
    if send:
        links.load_curves(store.visitor(), playground.curves)
        store.visitor().move(playground.threshold)
        st.switch_page("pages/explore.py")

    def move(to: float) -> None:
        progress.playground = progress.playground.with_setting(moving, to)

    packed, value = playground.board(moving).packed, playground.settings[moving]
    if picked := mount.show(packed, "playground", value, move, focus=course.has_stepped()):
        progress.moving = picked
        st.rerun()


def show_glossary() -> None:
    course.link_followed()
    with _toolbar():
        course.about(*glossary.ABOUT)
        _hand_out()
        course.back_and_next("glossary")
    mount.show(glossary.glossary_board().packed, "glossary", 0, focus=course.has_stepped())
