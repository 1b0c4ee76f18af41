"""People's labels on a result: what to ask, the page that asks it, and how far they agree."""
