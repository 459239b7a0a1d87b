"""Executing a `Reading`. Nothing here knows what a header's words mean, or weighs any evidence.

A *line* is a row or a column, and the lines that *cross* a row are the columns. The steps are:

locate: finds a block's cells, and the role of each of its lines.
labels: works out the item, criterion, expert and category of each line.
arrange, pivot: join the blocks into a `Sheet` with a row for each item, or each expert and item.
build: parses that sheet by the reading's fields, into the arguments of a `DecisionTable`.
"""
