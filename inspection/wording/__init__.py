"""Grades and priorities explained in words, in the reader's language and units."""
