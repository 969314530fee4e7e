"""Pages, by noun. A view parses, authorises, calls one function and renders."""
