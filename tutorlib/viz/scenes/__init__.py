"""One module per subject, each turning steps into frames. All are found by import."""
