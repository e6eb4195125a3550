"""The player: its state in Python, its widget, and its standalone HTML."""
