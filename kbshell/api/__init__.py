"""The Python API, which joins learning, reasoning, Prolog and storage."""
