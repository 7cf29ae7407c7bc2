"""Errors, split by whose fault it is. Each message names the cause and the fix."""


class OnlyIfError(Exception):
    """Base of every error that onlyif raises on purpose."""


class InputError(OnlyIfError):
    """The question, a document or a setting cannot be used."""


class ModelError(OnlyIfError):
    """A model could not be loaded, reached or understood. Never turned into a verdict."""
