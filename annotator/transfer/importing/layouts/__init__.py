"""How a table holds its codings: the job of each column, found from names and structure or else asked."""
