"""Resumable uploads: a file arrives in pieces, and is handed in once when it is whole."""
