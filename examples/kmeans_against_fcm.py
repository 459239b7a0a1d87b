"""K-means against fuzzy c-means on Fisher's iris, which comes with scikit-learn.

They are right about equally often. Only fuzzy c-means says which of its answers to doubt.
"""

from sklearn.datasets import load_iris

import ifsclust as ic

flowers, species = load_iris(return_X_y=True)
hard, fuzzy = ic.kmeans(flowers, 3), ic.fcm(flowers, 3)
for part in (hard, fuzzy):
    print(f"{part.method}: {ic.agreement(part.labels, species).accuracy:.1%} right")

sure = fuzzy.memberships.max(axis=1) > 0.7
right = ic.agreement(fuzzy.labels[sure], species[sure]).accuracy
print(f"fcm, on the {sure.sum()} flowers with a membership over 0.7: {right:.1%} right")
