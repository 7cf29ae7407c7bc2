"""Reads the notation of figures. What cannot be read for certain becomes a range, or no quantity at all."""

from onlyif.english.figures.finding import find_quantities, has_unread_figure

__all__ = ["find_quantities", "has_unread_figure"]
