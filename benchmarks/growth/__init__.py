"""Every figure in docs/growth-measuring.md."""
