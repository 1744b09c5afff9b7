"""The floor: a Streamlit app that does nothing but echo its control."""

import streamlit as st

st.text(f"seed {st.number_input('Seed', 0, step=1)}")
