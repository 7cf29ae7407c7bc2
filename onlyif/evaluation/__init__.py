"""Dataset loaders, metrics and reports."""
