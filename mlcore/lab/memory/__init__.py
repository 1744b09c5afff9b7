"""The server's memory: what is kept, what it weighs, and who may take more."""
