"""Questions, answers, scorecards, ground rules and verdicts. Numpy only, no I/O."""
