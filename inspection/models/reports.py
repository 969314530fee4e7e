"""Inspection reports, and the jobs that write them."""
