"""The scoring engines that can recompute a commit: the one that is installed, or the one that the commit holds."""
