"""Measurements that take too long for the tests. docs/ gives each one's command and current figures."""
