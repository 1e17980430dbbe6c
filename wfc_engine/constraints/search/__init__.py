"""The part of the solver that is used only when there are constraints."""
