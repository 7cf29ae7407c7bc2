"""What the commands share that can work through any chat assistant, by copy and paste."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from onlyif.cli.options import PATH
from onlyif.errors import InputError
from onlyif.safe_write import Target

print_prompt_option = click.option(
    "--print-prompt", is_flag=True, help="Print a request to paste into any chat assistant. No model runs."
)
from_reply_option = click.option(
    "--from-reply",
    "reply",
    metavar="REPLY",
    type=PATH,
    help="A file with that assistant's reply, or - for stdin.",
)


def tell(words: str) -> None:
    from onlyif.views.summary import one_line

    click.echo(one_line(words), err=True)


def print_to_paste(request: str, target: Target | None = None) -> None:
    if target:
        target.write_text(f"{request}\n")
    else:
        _print(request)
    tell("Paste all of it into a new chat. Save the reply in a file, and pass that with --from-reply.")


def keep_out_of(files: Iterable[Path], *saved: Path | None) -> None:
    for folder in filter(Path.is_dir, files):
        for path in filter(None, saved):
            if str(path) != "-" and path.resolve().is_relative_to(folder.resolve()):
                raise InputError(
                    f"{path} is in {folder}, where it would be read as policy. Keep it elsewhere."
                )


def reply_in(path: Path) -> str:
    from onlyif.documents.decoding import decode

    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InputError(f"The reply {path} cannot be opened ({error.strerror}). Check the path.") from error
    return decode(data, str(path))


@contextmanager
def sending_back() -> Iterator[None]:
    from onlyif.drafting.pasting import ReplyHasMistakes

    try:
        yield
    except ReplyHasMistakes as error:
        _print(error.to_paste)
        raise InputError(
            f"{error} Paste the text above into the same chat, save the new reply, and run this again."
        ) from None


def _print(text: str) -> None:
    from onlyif.views.summary import one_line

    for line in text.split("\n"):
        indent = line[: len(line) - len(line.lstrip(" "))]
        click.echo(f"{indent}{one_line(line)}".encode())
