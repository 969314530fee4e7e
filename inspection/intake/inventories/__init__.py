"""An agency's file becomes assets: bytes -> `sources` -> a reader's entries -> `merging` -> a receipt."""
