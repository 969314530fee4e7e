"""Lists as pages, the API and exports all show them: their filters, orders and histories."""
