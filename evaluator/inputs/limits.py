"""The limits on input, set above real use."""

from evaluator.notices import InputError

MAX_BYTES = 2**30
MAX_COLUMNS = 20_000
MAX_CLASSES = 1_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            "The data is larger than the limit of 1 GB, counted after unpacking. "
            "Keep only the label and score columns, or count repeated rows and use --count."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
