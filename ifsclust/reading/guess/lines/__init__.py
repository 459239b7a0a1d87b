"""The second step of the guess: the role of each row and column of one block."""
