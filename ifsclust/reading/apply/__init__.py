"""Executing a `Reading`. Nothing here knows what a header's words mean, or weighs any evidence.

locate: a block to its cells and their roles
arrange: the blocks to a `Sheet` with a row for each item, or for each expert and item
build: that sheet and the reading's fields to the arguments of a `DecisionTable`
"""
