"""Descent Lab. Start it with `streamlit run app.py`."""

from mlcore.ui import shell

shell.run()
