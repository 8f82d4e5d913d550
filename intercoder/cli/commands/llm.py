import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, printable, study_argument

name_argument = click.argument("name")
input_price_option = click.option("--input-price", type=float, help="Of a million input tokens; remembered.")
output_price_option = click.option(
    "--output-price", type=float, help="Of a million output tokens; remembered."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Only show the host, texts, tokens and cost.")
yes_option = click.option("--yes", is_flag=True, help="In a terminal, send without asking first.")


@click.group()
def llm() -> None:
    """Add an LLM coder, try its prompt and run it."""


@llm.command()
@study_argument
@name_argument
@click.option("--url", required=True, metavar="URL", help="The endpoint, such as http://localhost:11434/v1.")
@click.option("--model", required=True, metavar="MODEL", help="The model's name at that endpoint.")
@click.option("--key-env", metavar="VARIABLE", help="The environment variable that holds the key.")
@click.option("--ask-key", is_flag=True, help="Ask for the key, and keep it in your settings folder.")
@click.option("--temperature", type=float, help="0 by default.")
@click.option("--max-tokens", type=int, help="The longest reply, with any reasoning; 2000 by default.")
def add(study_path: Path, name: str, **options: Any) -> None:
    """Add an LLM coder, or change its model, and confirm that texts may go to URL. Nothing is sent yet."""
    with intercoder.open(study_path) as study:
        note(printable(study.llm_add(name, **options).attrs["notes"][0]))


@llm.command()
@study_argument
@name_argument
@click.option(
    "--instructions", type=click.Path(dir_okay=False), metavar="FILE", help="Use this text instead."
)
@click.option("--reset", is_flag=True, help="Write the instructions from the codebook again.")
def prompt(study_path: Path, name: str, **options: Any) -> None:
    """Print the prompt's instructions, or replace them."""
    with intercoder.open(study_path) as study:
        click.echo("\n".join(map(printable, study.llm_prompt(name, **options).split("\n"))))


@llm.command("try")
@study_argument
@name_argument
@click.option("--limit", type=int, metavar="N", help="How many items; 40 by default.")
@input_price_option
@output_price_option
@dry_run_option
@yes_option
@format_option
def try_prompt(study_path: Path, name: str, yes: bool, style: str, **options: Any) -> None:
    """Try the prompt on coded items outside the random sample, and print the misses."""
    with intercoder.open(study_path) as study:
        rows = _after_confirming(study.llm_try, name, yes, options)
    if style == "table" and "text" in rows:
        rows["text"] = rows["text"].str.slice(0, 60)
    print_rows(rows, style)


@llm.command()
@study_argument
@name_argument
@click.option("--limit", type=int, metavar="N", help="Only N more items, taken at random.")
@click.option("--coded-only", is_flag=True, help="Only the items that a person has coded.")
@click.option("--retry", is_flag=True, help="Also ask again where an answer is missing.")
@input_price_option
@output_price_option
@click.option("--cap", type=float, help="The most that this run may cost, at those prices.")
@click.option("--concurrency", type=int, default=32, show_default=True, help="Requests at once.")
@click.option("--version", type=int, metavar="N", help="Continue an earlier version of the prompt.")
@dry_run_option
@yes_option
@format_option
def run(study_path: Path, name: str, yes: bool, style: str, **options: Any) -> None:
    """Have an LLM coder answer the items. Ctrl-C pauses it, and the same command continues."""
    with intercoder.open(study_path) as study:
        print_rows(_after_confirming(study.llm_run, name, yes, options), style)


@llm.command()
@study_argument
@name_argument
def pause(study_path: Path, name: str) -> None:
    """Pause a run that was started elsewhere."""
    with intercoder.open(study_path) as study:
        note("The run will pause in a moment." if study.llm_pause(name) else "Nothing is running.")


@llm.command("list")
@study_argument
@format_option
def list_versions(study_path: Path, style: str) -> None:
    """List every version of every LLM coder."""
    with intercoder.open(study_path) as study:
        print_rows(study.llm_list(), style)


@llm.command()
@study_argument
@name_argument
def disconnect(study_path: Path, name: str) -> None:
    """Stop an LLM coder from sending texts, and delete its key. Its answers stay."""
    with intercoder.open(study_path) as study:
        study.llm_disconnect(name)


def _after_confirming(method: Callable[..., Any], name: str, yes: bool, options: dict[str, Any]) -> Any:
    """The host was confirmed when the coder was added. Someone at a terminal also gets to see the cost first."""
    plan = method(name, **options | {"dry_run": True})
    if options["dry_run"]:
        return plan
    note(printable(plan.attrs["notes"][0]))
    if plan["texts"].item() and not yes and sys.stdin.isatty():
        click.confirm("Send them?", abort=True, err=True)
    return method(name, **options)
