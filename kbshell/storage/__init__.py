"""kbshell's own files: knowledge bases' folders, their history, saved consultations and the cache."""
