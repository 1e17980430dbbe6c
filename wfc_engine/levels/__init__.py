"""The kinds of level: what each has the solver plan, and how it builds that plan from a kit."""
