"""The sentences of errors, and of the other messages that the core gives as data, by kind."""
