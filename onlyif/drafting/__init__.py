"""Compiling a policy into a rulebook with a model, and bringing the book up to date."""
