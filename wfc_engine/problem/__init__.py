"""What the solver is given: rules, and requirements on cells."""
