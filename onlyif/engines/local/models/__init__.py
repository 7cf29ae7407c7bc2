"""The local models, and how each is converted to run without PyTorch."""
