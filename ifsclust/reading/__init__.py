"""A file or a frame to a decision table: guess once, write it down, then obey it.

file -> formats: sheets of cells -> guess: a `Reading`, and doubts
        sheets + `Reading` -> apply: the table
"""
