"""How English rules are worded, read by code alone."""
