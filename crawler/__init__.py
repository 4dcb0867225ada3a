"""Polite fetching. All outbound network code is here."""
