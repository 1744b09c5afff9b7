"""Descent Lab. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from mlcore.ui import allocators, shell
from mlcore.ui.server.gateway import Gateway

# Streamlit imports this file once to start the server, then runs it as a script at each rerun.
if __name__ == "__main__":
    shell.run()
else:
    allocators.configure()
    app = st.App(__file__, middleware=[Middleware(Gateway)])
