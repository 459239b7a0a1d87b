"""The last step of the guess: what each column of the arranged table means."""
