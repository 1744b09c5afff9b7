"""The experiment, and all that is worked out from it. Nothing here calls Streamlit."""
