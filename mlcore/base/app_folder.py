"""Where app.py and pages/ are: inside the package once installed, else at the top of the clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
APP_FOLDER = _PACKAGE / "served" if (_PACKAGE / "served").is_dir() else _PACKAGE.parent
