"""Mail through the reader, triage and the optional model. Nothing here makes a record."""
