"""Forms, by noun. They parse and validate; inspection.editing makes the change."""
