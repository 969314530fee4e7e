"""Repeats each paper's own comparison on public data."""
