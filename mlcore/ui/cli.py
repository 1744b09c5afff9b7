"""The `mlcore` command: `streamlit run app.py`, with any of Streamlit's flags passed on."""

import sys

from streamlit.web import cli

from mlcore.base.app_folder import APP_FOLDER


def main() -> None:
    cli.main(["run", str(APP_FOLDER / "app.py"), *sys.argv[1:]], prog_name="streamlit")
