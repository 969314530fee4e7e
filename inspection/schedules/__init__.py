"""Scheduled re-analysis. Its state is all in the database, and `ticks.tick` moves it on."""
