"""The data that a visitor has loaded, and what is remembered of it once it has gone."""

from collections.abc import Mapping
from dataclasses import dataclass

from evaluator.inputs.dataset import AnyDataset
from evaluator.stats.effort import once_each
from evaluator.tasks.openings import opening_of
from evaluator.tasks.settings import Settings
from evaluator.tasks.task import Task
from evaluator.ui.session.draft import Draft


class NoData(Exception):
    """The page needs data, and the visitor has none."""


@dataclass(frozen=True, eq=False)
class Data:
    #: With every model or class.
    whole: Task
    #: Query parameters that load it again. None for the visitor's own data, which a link never carries.
    link: Mapping[str, str] | None = None
    #: Models added from other files.
    rivals: tuple[AnyDataset, ...] = ()
    #: The file that it was read from, with the visitor's corrections.
    draft: Draft | None = None

    @property
    @once_each
    def opening(self) -> Settings:
        return opening_of(self.whole, (self.link or {}).get("data"))

    @property
    def is_work(self) -> bool:
        """Whether any of it would have to be brought again."""
        return self.link is None or bool(self.rivals)


@dataclass(frozen=True)
class Memo:
    """What it takes to say which data has gone, and to carry on once it is back. It holds no rows."""

    #: None where a link brings the data back.
    name: str | None
    digest: str | None
    #: The files of added models.
    added: tuple[str, ...]
    settings: Settings
