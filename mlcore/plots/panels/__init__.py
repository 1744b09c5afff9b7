"""Panels and cards, which several pictures may share."""
