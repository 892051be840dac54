"""Documents as terminal text, HTML or Markdown."""
