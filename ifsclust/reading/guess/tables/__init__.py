"""The first step of the guess: the blocks of a file, and which of them are its table."""
