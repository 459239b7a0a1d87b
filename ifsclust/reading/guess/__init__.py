"""Proposing a `Reading`. The guesser changes no cell, and fills only what the user did not state.

Evidence counts in this order: the blocks of a sheet, its formulas, arithmetic between its rows and
columns, and last its words. A header that names its role is obeyed. A word among the data may only
raise a doubt. `proposal.py` runs the three steps, each of which has a folder:

1. `tables` cuts each sheet into blocks, and chooses those that are the table.
2. `lines` gives a role to each row and column of a block.
3. `fields` decides what each column means, once the table has a row for each item.

For a reading that was saved, `saved.py` takes the place of the first two steps.

These terms are used throughout:

- A *line* is a row or a column. Its `axis` is ROWS or COLUMNS, and `1 - axis` is the other one.
  `at` is its index, from 0. Its *number* is the one that the user sees in a spreadsheet.
- A line *along the items* runs the same way as the items' own lines: it is a row if each item has
  a row. A line of weights is one. A line *across the items* runs the other way, as a criterion or
  a line of totals does.
- A *label* is the text that names a line: a column's header, or the name at the left of a row.
- A *value* is a number or a rating, as opposed to other text. *Marks* are numbers on a fixed scale
  such as 1 to 5, and *amounts* are numbers such as prices.
- The *working* is what the sheet's author calculated from the values: points, totals and ranks.
- A *trait* is a fact about each criterion: its weight, direction, maximum or category.
- *Folded* text has lost its letter case and its extra spaces, so that it can be compared.
"""
