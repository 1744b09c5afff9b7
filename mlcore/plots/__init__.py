"""Plotly backdrops and the player. Nothing here needs Streamlit."""

from mlcore.plots.standalone import show

__all__ = ["show"]
