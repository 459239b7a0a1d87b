"""The nested groups that the tree methods find."""

import attrs

from ifsclust.values import Floats, Ints, Value


@attrs.frozen(eq=False)
class Tree(Value):
    """Every merge, from single items to one group.

    Attributes:
        linkage: (leaves - 1, 4) in SciPy's form: the two clusters joined, the height, the size.
        leaves: The row of the data that each leaf stands for.
        measure: What the heights are, for an axis label.
    """

    linkage: Floats
    leaves: Ints
    measure: str = "distance"
