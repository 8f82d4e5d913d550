"""From files to a study: items, and codings made elsewhere."""
