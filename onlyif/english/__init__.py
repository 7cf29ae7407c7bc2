"""Everything that reads figures, dates or grammar from words."""
