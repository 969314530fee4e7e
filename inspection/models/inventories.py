"""Assets that came from an agency's files, and the ratings that came with them."""
