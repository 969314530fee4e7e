"""Each kind of file. A writer imports its library only when it runs."""
