"""The pages, in the lesson's order. Each is `pages/<name>.py`, served at `/<name>`."""

from pathlib import Path

from mlcore.base.app_folder import APP_FOLDER

PAGES = ("home", "losses", "descent", "likelihood", "newton", "data", "exercises")
PAGES_NEEDING_EXAMPLES = ("losses", "likelihood")


def script(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"
