"""Images in, measured cracks out. Imports neither Django nor Celery."""
