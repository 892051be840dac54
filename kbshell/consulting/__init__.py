"""Use cases: loading a knowledge base, holding a consultation on it, and its verdict."""
