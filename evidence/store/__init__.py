"""The board's git repository: reading commits, and adding one atomically."""
