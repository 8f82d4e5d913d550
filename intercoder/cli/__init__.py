"""The command line. Commands parse and print; each imports what it needs only when it runs."""

import importlib
import pkgutil
import sys
from typing import Any

import click

from annotator.common.errors import UserError
from intercoder.cli import commands


class Intercoder(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from error
        except Exception as error:
            from annotator.core.study import StorageError, storage_message

            if isinstance(error, StorageError):
                raise click.ClickException(storage_message(error)) from error
            raise


@click.group(
    cls=Intercoder, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="intercoder")
@click.pass_context
def main(context: click.Context) -> None:
    """Code texts with experts, a crowd and a model that learns as they go.

    With no command, serves your workspace and opens it in the browser.
    """
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8")  # Windows would pick a code page for a pipe.
    if context.invoked_subcommand is None:
        context.invoke(main.commands["serve"])


def _register() -> None:
    """Each module of `commands` holds one command, or one group with its own."""
    for module in pkgutil.iter_modules(commands.__path__):
        members = vars(importlib.import_module(f"{commands.__name__}.{module.name}")).values()
        found = [member for member in members if isinstance(member, click.Command)]
        for command in [member for member in found if isinstance(member, click.Group)] or found:
            main.add_command(command)


_register()
