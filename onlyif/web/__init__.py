"""The pages of `onlyif serve`. They decide nothing: they call the same core and graphs as the commands."""
