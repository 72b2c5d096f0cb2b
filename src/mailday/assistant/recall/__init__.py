"""Answering from the mail itself. In order: `asked`, `finding`, `excerpts`, `signals`, `ranking`, `wording`."""
