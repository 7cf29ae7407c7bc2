"""The engine that needs no key: structure, cue words and a small reader model."""
