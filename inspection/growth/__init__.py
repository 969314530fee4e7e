"""The same spot across surveys. inspection.grading.comparisons asks for the work, and jobs.comparing runs it."""
