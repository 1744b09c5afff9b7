"""The `mlcore` command: `streamlit run app.py`, with any of Streamlit's flags passed on."""

import sys

from streamlit.web import cli

from mlcore.site import SITE


def main() -> None:
    cli.main(["run", str(SITE / "app.py"), *sys.argv[1:]], prog_name="streamlit")
