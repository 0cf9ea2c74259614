"""How `handrail eval` reads cases, runs them and judges what came of each."""
