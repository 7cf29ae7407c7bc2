"""The engine that needs no key: structure, cue words and a small t5 model."""
