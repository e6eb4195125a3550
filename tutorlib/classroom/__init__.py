"""The instructor's side: read submissions, grade them in a sandbox, report the results."""
