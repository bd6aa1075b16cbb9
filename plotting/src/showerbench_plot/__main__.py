"""Runs the command as `python -m showerbench_plot`."""

from showerbench_plot.cli import main

raise SystemExit(main())
