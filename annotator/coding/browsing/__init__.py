"""Looking through items: search, filters and each one's history."""
