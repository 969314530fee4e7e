"""The REST API, by noun. It calls the same functions as the pages. Units are always metric, and in the names."""
