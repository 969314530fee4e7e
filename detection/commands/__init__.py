"""The commands that need no database. Libraries load only once there is work to do."""
