"""The pages, in the lesson's order. Each is `pages/<name>.py`, served at `/<name>`."""

from pathlib import Path

from mlcore.site import SITE

PAGES = ("home", "losses", "descent", "likelihood", "newton", "data", "exercises")
PAGES_NEEDING_EXAMPLES = ("losses", "likelihood")


def script(name: str) -> Path:
    return SITE / "pages" / f"{name}.py"
