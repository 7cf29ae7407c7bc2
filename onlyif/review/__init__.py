"""A whole document as a rulebook: compiling one, checking it, and comparing two."""
