"""What the reader proposes where the user has not said, and its doubts."""
