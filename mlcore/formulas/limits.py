"""What a formula may ask for. Each limit is checked before the work that it bounds."""

LENGTH = 1_000  # characters
DEPTH = 30  # operations within one another
VARIABLES = 30
DERIVATIVE_SIZE = 30_000  # symbols and operations, in the gradient or in the Hessian
DERIVATIVE_WORK = 2_000  # operands differentiated for either, a repeated part counting once
REMEMBERED = 128  # formulas kept parsed and compiled
