"""Where the dashboard's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
#: Holds app.py, pages/ and sample_data/: inside the package once installed, and beside it in a clone.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
