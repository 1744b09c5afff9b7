"""Built-in data sets, and reading users' tables."""
