"""`onlyif serve`."""

import secrets
from pathlib import Path
from urllib.parse import urlsplit

import click

from onlyif.cli.options import PATH, files_argument, model_option, warn
from onlyif.errors import InputError

OPEN_TO_ALL = (
    "Anyone who can reach this address can read the documents and ask. Put a sign-in proxy in front of it."
)


@click.command()
@files_argument
@click.option(
    "--rule", type=PATH, help="The rulebook. With --review, it may be a file that is yet to be made."
)
@click.option("--review", is_flag=True, help="Also serve the owner's pages, behind a secret that is printed.")
@model_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--public-url", metavar="URL", help="The address that people use, if a proxy stands in front.")
def serve(
    files: tuple[Path, ...],
    rule: Path | None,
    review: bool,
    model: str | None,
    host: str,
    port: int,
    public_url: str | None,
) -> None:
    """Serve pages on which people ask, and on which the policy's owner reviews its book."""
    public = urlsplit(public_url or "")
    if public_url and not (public.scheme in ("http", "https") and public.hostname):
        raise InputError("--public-url must be a whole address, such as https://hr.example.com/leave.")

    from onlyif.loading import load_rule
    from onlyif.web.app import create_app, is_loopback, listen
    from onlyif.web.site import Site

    if rule and not review:
        load_rule(rule)
    site = Site(files, rule or (_place_for_a_book(files[0]) if review else None), model)
    warn((site.policy() if review else site.published().policy).warnings)  # an owner can mend a broken book
    secret = secrets.token_urlsafe(24) if review else None
    app = create_app(site, host=host, public_url=public_url and public_url.rstrip("/"), secret=secret)
    server = listen(app, host, port)
    if not is_loopback(host):
        warn([OPEN_TO_ALL])
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = app.config["PUBLIC_URL"] or f"http://{name}:{server.effective_port}"
    click.echo(f"Ask at {address}/")
    if secret:
        click.echo(f"Review at {address}/review?key={secret}")
    click.echo("Press Ctrl+C to stop.", err=True)
    server.run()


def _place_for_a_book(document: Path) -> Path:
    path = document.absolute().with_name(f"{document.absolute().stem}-book.yaml")
    if path.exists():
        raise InputError(f"{path} exists. Add --rule {path} to review it, or name a new file with --rule.")
    return path
