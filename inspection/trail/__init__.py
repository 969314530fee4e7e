"""The audit trail: who is acting, what is watched, and how a write becomes an entry."""
