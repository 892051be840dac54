"""The kbshell command."""
