"""Stored bytes in, facts out. No reader has a network or a clock, and none raises on odd input."""
