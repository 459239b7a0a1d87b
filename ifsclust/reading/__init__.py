"""From a file or a frame to the fields of a table."""
