from coop_search.cli.app import main

main()
