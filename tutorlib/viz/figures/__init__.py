"""Still pictures for lessons: the general ones, and a module per chapter."""
