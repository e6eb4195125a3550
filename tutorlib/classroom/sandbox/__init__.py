"""Running a student's code in a process of its own, which returns only plain data."""
