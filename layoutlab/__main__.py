from layoutlab.cli import main

main()
