"""Which brands a run retrieved, named and chose. A change to the rule in the manual needs a new version."""
