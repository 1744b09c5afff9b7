"""What the whole engine shares: array types, checks, errors, outcomes and seeds."""
