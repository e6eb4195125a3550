"""One module for each topic, found by its name. docs/practice.md describes a module."""
