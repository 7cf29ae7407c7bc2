"""Pure logic: units, quotes, rules, the solver, quantities and results."""
