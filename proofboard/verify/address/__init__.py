"""Checking a published page from its address, with no clone. The page and its repository are a stranger's."""
