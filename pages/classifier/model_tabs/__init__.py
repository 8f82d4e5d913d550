"""The tabs of the Model page."""
