"""What the workers do with the rows that they claim, and the processes that they run in."""
