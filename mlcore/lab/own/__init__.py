"""A visitor's own table and the model chosen on it."""
