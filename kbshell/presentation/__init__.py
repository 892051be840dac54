"""All that is said to a user: results and errors put into words, and those drawn as text, HTML or Markdown."""
