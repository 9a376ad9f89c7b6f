"""Starting, building and grading the course."""
