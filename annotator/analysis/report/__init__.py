"""The methods report: one self-contained HTML file, from the functions that the pages call."""
