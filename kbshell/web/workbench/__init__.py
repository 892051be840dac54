"""The owner's pages, under /edit. Each reads a form, calls a use case, and draws the result."""
