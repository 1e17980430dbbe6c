"""Scripts for working on the project. None of this is in the zip or the wheel."""
