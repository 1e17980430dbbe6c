"""Landscapes: coasts, lakes, rivers and terraces, and roads that link the buildings."""
