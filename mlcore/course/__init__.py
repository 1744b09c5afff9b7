"""The scenes and the exercises."""
