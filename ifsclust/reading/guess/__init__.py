"""Proposing a `Reading`. The guesser changes no cell, and fills only what the user did not state.

Evidence counts in this order: the blocks of a sheet, its formulas, arithmetic between its lines,
and last its words. A header that names its role is obeyed. A word among the data may only raise
a doubt.

    choice_of_blocks: which blocks are the table        saved: a saved reading's blocks
      blocks, candidates, side_tables                   proposal: the fields of the arranged sheet
      arrangement: the roles of one block's lines         assignment, role_rules, details
"""
