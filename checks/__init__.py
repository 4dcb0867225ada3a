"""Pure functions from evidence to verdicts, rubrics as data, and the arithmetic."""
