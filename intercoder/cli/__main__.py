from intercoder.cli import main

main(prog_name="intercoder")
