"""What is said about a run or a cost: causes, sweeps of α, surfaces, planes and the race."""
