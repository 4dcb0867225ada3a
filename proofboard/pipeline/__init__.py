"""The jobs that join the stages: each command calls one of these."""
