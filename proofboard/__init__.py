"""Leaderboards of how well AI agents can find, fetch and read the brands of a market."""
