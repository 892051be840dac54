"""The interactive prompt, and documents drawn as terminal text."""
