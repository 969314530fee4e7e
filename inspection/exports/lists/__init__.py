"""Each list that can be downloaded: its records and its columns."""
