"""Documents as self-contained HTML or Markdown."""
