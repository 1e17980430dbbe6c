"""Towns: one road net round blocks of buildings."""
