"""The edits that the search tries: each undoes a slip that students make."""
