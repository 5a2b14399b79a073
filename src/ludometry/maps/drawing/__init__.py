"""Pictures of maps, and the report."""
