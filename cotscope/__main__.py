from cotscope.cli import main

main()
