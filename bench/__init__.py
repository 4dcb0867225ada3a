"""Benchmarks, on loopback, of the installed wheel. `make bench` runs them."""
