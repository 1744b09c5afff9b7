"""Whole pictures, one for each view."""
