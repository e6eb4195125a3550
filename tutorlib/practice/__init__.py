"""Practice: questions that take an answer, generated problems, and exam papers."""
