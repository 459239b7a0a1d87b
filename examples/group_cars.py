"""Which of five cars belong together, and why? The cars are those of Zhang, Xu and Chen 2007."""

import ifsclust as ic

grouping = ic.cluster(ic.read_table("examples/cars.csv"), c=3)
for index, group in enumerate(grouping.groups):
    print(f"{group.name}: {', '.join(grouping.members(index))} ({group.traits[0]})")
