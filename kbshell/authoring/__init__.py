"""Use cases: creating, importing, editing and teaching a knowledge base."""
