"""Everything Streamlit: the shell, the experiment and its controls."""
