"""A manager's saved budgets."""
