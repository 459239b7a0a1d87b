"""Whether the data holds clear groups at all."""

from ifsclust.clustering.partition import Partition
from ifsclust.clustering.validity import validity

LEAST_ITEMS = 20


def clear_groups(partition: Partition, seed: int = 0) -> bool | None:
    """Whether the items fall into clear groups; None if there is no verdict."""
    if len(partition.labels) < LEAST_ITEMS:
        return None
    return True if (validity(partition, seed).silhouette or 0) > 0.7 else None
