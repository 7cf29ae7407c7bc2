"""Search over units, and the small models it needs."""
