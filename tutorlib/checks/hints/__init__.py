"""Locate a mistake by searching for a small edit that makes the check pass."""
