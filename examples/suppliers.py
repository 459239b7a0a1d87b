"""Synthetic suppliers: which belong together, which are best, how sure, and where new ones fit."""

import ifsclust as ic

grouping = ic.cluster(ic.read_table("examples/suppliers.csv"), stability=True)
best = grouping.groups[grouping.group_ranking.scores.argmax()]
print(grouping, f"\nHighest mean score: {best.name}, by", *best.traits, sep="\n  ")
print(f"It stays highest in {grouping.stability.best_group:.0%} of resamples.")
print(ic.assign(grouping, "examples/new_suppliers.csv").to_frame())
