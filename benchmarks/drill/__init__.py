"""The parts of `benchmarks.approval_drill`."""
