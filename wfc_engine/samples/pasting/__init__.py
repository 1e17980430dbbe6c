"""The overlapping model for samples with too many patterns to propagate: simulated annealing, by pasting.

A move pastes a part of a sample, or of the result itself, and then *heals* its seam until every window is a pattern.
"""
