"""The `ifsclust` command: options and printing over the library."""
