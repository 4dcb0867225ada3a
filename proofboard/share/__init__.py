"""Share cycles: running agents on a market's prompts, or importing their runs, and committing what they did."""
