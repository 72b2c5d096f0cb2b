"""What surfaces show. Nothing here changes a record."""
