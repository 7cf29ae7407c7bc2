"""`onlyif cache`."""

import shutil

import click

from onlyif.errors import InputError


@click.command()
@click.option("--clear", is_flag=True, help="Delete the document indexes and the written rules.")
@click.option("--clear-models", is_flag=True, help="Delete the converted models.")
def cache(clear: bool, clear_models: bool) -> None:
    """Show or clear the cache. Whatever is cleared is rebuilt when next needed."""
    from onlyif.engines.model_files import cache_folder

    click.echo(cache_folder())
    for name, cleared in (("index", clear), ("rules", clear), ("models", clear_models)):
        folder = cache_folder() / name
        try:
            # Only what onlyif wrote: ONLYIF_CACHE may name a folder that holds other things.
            for entry in folder.glob("*.v[0-9]*") if cleared else ():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        except OSError as error:
            raise InputError(
                f"Could not clear {folder} ({error.strerror}). Check its permissions."
            ) from error
        entries = list(folder.glob("*.v[0-9]"))
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        click.echo(f"  {name}: {len(entries):,} entries, {size / 1e6:,.1f} MB")
