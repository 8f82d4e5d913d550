from pathlib import Path

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, printable, study_argument


@click.group()
def packet() -> None:
    """Let someone code without a server, in one HTML file."""


@packet.command()
@study_argument
@click.argument("name")
@click.option("--items", default=50, show_default=True, help="The most items that it holds.")
@click.option("--role", type=click.Choice(["expert", "crowd"]), help="For a coder who is new.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: packet-NUMBER-NAME.html]"
)
def make(study_path: Path, name: str, items: int, role: str | None, out: Path | None) -> None:
    """Reserve items for a coder, write their packet and print its path."""
    with intercoder.open(study_path) as study:
        click.echo(study.packet_make(name, items=items, role=role, out=out))
        made = study.packet_list().iloc[-1]
    note(printable(f"Packet {made['number']} is for {made['coder']}. Items in it: {made['items']:,}."))


@packet.command()
@study_argument
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path)
)
@format_option
def read(study_path: Path, files: tuple[Path, ...], style: str) -> None:
    """Store the answers that coders sent back. Reading a file twice doubles nothing."""
    with intercoder.open(study_path) as study:
        print_rows(study.packet_read(*files), style)


@packet.command("list")
@study_argument
@format_option
def list_packets(study_path: Path, style: str) -> None:
    """List the packets, and how much of each has come back."""
    with intercoder.open(study_path) as study:
        print_rows(study.packet_list(), style)


@packet.command()
@study_argument
@click.argument("number", type=int)
def recall(study_path: Path, number: int) -> None:
    """Give a packet's unanswered items back to the queue. Late answers still count."""
    with intercoder.open(study_path) as study:
        note(f"Packet {number} is recalled. Items given back to the queue: {study.packet_recall(number):,}.")
