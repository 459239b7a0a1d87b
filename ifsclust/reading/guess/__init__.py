"""Proposing a `Reading`. The guesser changes no cell, and fills only what the user did not state.

Evidence counts in this order: the blocks of a sheet, its formulas, arithmetic between its lines,
and last its words. A header that names its role is obeyed. A word among the data may only raise
a doubt. `proposal.py` runs the three steps, each of which has a folder:

1. `tables` cuts each sheet into blocks, and chooses those that are the table.
2. `lines` gives a role to each row and column of a block.
3. `fields` says what each column of the arranged table means.

For a reading that was saved, `saved.py` takes the place of the first two steps.
"""
