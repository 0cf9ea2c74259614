"""The parts of `benchmarks.approval_drill` and `benchmarks.fault_drill`."""
