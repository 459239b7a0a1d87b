"""The machine: threads, memory limits, compiled kernels, and files that are written whole."""
