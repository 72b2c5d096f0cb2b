"""Each format's SQL, and beside it any step that SQL cannot do."""
