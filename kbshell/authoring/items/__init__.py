"""What an expert edits, each as named fields of text, as a form shows them."""
