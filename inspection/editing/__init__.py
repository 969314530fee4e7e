"""Every change that people make to records. Pages and the API both call these, and grades follow at once."""
