"""The engine that needs no key: a rule writer, a judge and an evidence model."""
