"""The command line. Commands parse and print; each imports what it needs only when it runs."""

import importlib
import pkgutil
import signal
import sys
import threading
from typing import Any

import click

from annotator.common.errors import UserError
from intercoder.base import user_errors
from intercoder.cli import commands


class Intercoder(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with user_errors():
                return super().invoke(ctx)
        except MemoryError as error:
            raise click.ClickException(
                "The computer ran out of memory; close other programs and try again."
            ) from error
        except UserError as error:
            flag = f" The option for this is --{error.option.replace('_', '-')}." if error.option else ""
            raise click.ClickException(f"{error}{flag}") from error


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
    if threading.current_thread() is threading.main_thread():
        # By default the process would end at once, and leave its half-written files.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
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
