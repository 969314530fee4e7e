"""The Django project and its one app. Importing this package sets nothing up."""
