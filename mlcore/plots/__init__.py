"""Plotly backdrops and the player. Nothing here needs Streamlit."""

from mlcore.plots.playback import show

__all__ = ["show"]
