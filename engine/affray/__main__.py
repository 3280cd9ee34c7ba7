from affray.cli import main

raise SystemExit(main())
