"""The `onlyif` command. Each subcommand imports the library only when it runs."""

import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from onlyif import consent
from onlyif.cli.ask import ask
from onlyif.cli.batch import batch
from onlyif.cli.cache import cache
from onlyif.cli.chat import chat
from onlyif.cli.check import check
from onlyif.cli.diff import diff
from onlyif.cli.downloads import agrees
from onlyif.cli.evaluate import evaluate
from onlyif.cli.examples import examples
from onlyif.cli.mcp import mcp
from onlyif.cli.rules import rules
from onlyif.cli.serve import serve
from onlyif.errors import InputError, OnlyIfError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # not every terminal can draw the tree
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nAborted!", err=True)
            sys.stdout.flush()
            os._exit(1)  # a usual exit would wait for every thread, and one may be waiting for a server
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            name = error.filename or "the output"
            click.echo(
                f"Error: Cannot use {name} ({error.strerror or error}). Check the free space.", err=True
            )
            with suppress(OSError):  # what is left in the buffer would fail again at exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(1)
        except OnlyIfError as error:
            from onlyif.views.summary import one_line

            click.echo(f"Error: {one_line(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="onlyif")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Ask a document full of rules: get the answer, the conditions it rests on, and the quotes."""
    # Nobody watches a server's terminal.
    consent.ask = agrees if ctx.invoked_subcommand in ("ask", "batch", "chat", "eval", "rules") else None


for command in (ask, batch, cache, chat, check, diff, evaluate, examples, mcp, rules, serve):
    main.add_command(command)
