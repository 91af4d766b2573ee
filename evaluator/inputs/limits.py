"""The limits on input, set above real use."""

from evaluator.notices import InputError

MAX_BYTES = 2**30
MAX_COLUMNS = 20_000
MAX_CLASSES = 1_000
#: What a cell takes in memory, however little it takes in its file.
BYTES_A_CELL = 8


class NeedsRows(InputError):
    """What can be done with rows in memory, but not by counting them where they are."""

    def __init__(self, what: str, remedy: str) -> None:
        super().__init__(
            f"Data that is counted in place cannot have {what}. {remedy}. Or load a sample into memory."
        )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            "The data is larger than the limit of 1 GB, counted after unpacking. "
            "Keep only the label and score columns, or save it as Parquet: "
            "the command line counts that at any size."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
