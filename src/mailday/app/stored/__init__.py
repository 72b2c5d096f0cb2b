"""The store's rows as readings, as a judge's memory and as records."""
