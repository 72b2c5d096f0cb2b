"""The local web page: a thin surface over `app`."""
