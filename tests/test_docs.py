"""The manual's examples run as written, its links lead somewhere, and it names every option."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from evaluator.cli import main
from evaluator.report.exports import EXPORTS

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def python_in(page):
    """MLflow is not installed for the tests."""
    blocks = re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)
    return "".join(block for block in blocks if "import mlflow" not in block)


def commands_in(page):
    """All but those that start a server."""
    joined = PAGES[page].replace("\\\n", " ")
    return re.findall(r"^threshold-lab ((?:evaluate|report|course) .*)", joined, re.MULTILINE)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@each(filter(python_in, PAGES))
def test_python_examples(clone, capsys, page):
    code = python_in(page)
    exec(code, {})
    printed = capsys.readouterr().out
    assert bool(printed) == ("print(" in code)
    assert not re.search(r"\bnan\b", printed)


def test_the_example_of_deploying(capsys):
    exec(python_in(ROOT / "docs/deploying.md"), names := {})
    assert names["classifier"].pos_label == 0
    assert "CASE" in capsys.readouterr().out


@each(filter(commands_in, PAGES))
def test_commands(clone, page):
    for command in commands_in(page):
        result = CliRunner().invoke(main, shlex.split(command, comments=True), catch_exceptions=False)
        assert result.exit_code == int(command.endswith("# exits with 1")), (command, result.output)


def test_the_review_policy_is_the_one_that_its_command_finds(clone):
    page = ROOT / "docs/deciding.md"
    _, *arguments, _, _ = shlex.split(commands_in(page)[0])
    printed = CliRunner().invoke(main, ["evaluate", *arguments]).output
    for figure in ("0.0815", "0.43", "7,678", "8,227"):
        assert figure in printed
        assert figure in PAGES[page]


@each(PAGES)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name})" not in PAGES[readme]] == []


def test_every_option_is_documented():
    manual = "".join(PAGES.values())
    named = {
        *re.findall(r"--[\w-]+", manual),
        *(f"--save-{name}" for name in EXPORTS if f"`{name}`" in manual),
    }
    options = {name for command in main.commands.values() for given in command.params for name in given.opts}
    assert {name for name in options if name.startswith("--")} - named == set()
