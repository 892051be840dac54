from kbshell.cli.main import main

raise SystemExit(main())
