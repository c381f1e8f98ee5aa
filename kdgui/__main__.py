from kdgui.cli import main

main(prog_name="kdgui")
