"""Reports as files, for the command line, the prompt and Python."""
