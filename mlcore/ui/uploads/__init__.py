"""The controls that bring a table in, and show how it was read."""
