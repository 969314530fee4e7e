"""Django's PostgreSQL backend, with the same rule for transactions as the SQLite one has here."""
