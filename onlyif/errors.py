"""Errors, split by whose fault it is. Each message names the cause and the fix."""


class OnlyIfError(Exception):
    """Base of every error that onlyif raises on purpose."""


class InputError(OnlyIfError):
    """The question, a document or a setting cannot be used."""


class TooTangled(InputError):
    """So much is unknown that the rule cannot be solved. More facts may settle it."""


class ModelError(OnlyIfError):
    """A model could not be loaded, reached or understood. Never turned into a verdict."""


class KeyRefused(ModelError):
    """The server will refuse every call, so a long run should stop."""


class NoSuchModel(InputError):
    """The server or the hub does not know the model, so a long run should stop."""
