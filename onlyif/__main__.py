"""`python -m onlyif`."""

from onlyif.cli.main import main

main(prog_name="onlyif")
