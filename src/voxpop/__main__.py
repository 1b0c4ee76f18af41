from voxpop.cli.app import main

main()
