"""From typed text to numbers: tokens, a tree, its derivatives, then generated code.

Only `derivatives` imports SymPy, and only `grammar` imports Lark.
"""
