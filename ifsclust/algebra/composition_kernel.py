"""The compiled max-min and max-product of large matrices. Importing this module loads numba."""

from ifsclust.system.parallel import jit
from ifsclust.values import Floats

# The right matrix is taken in tiles of 128 kB, each of which stays in cache for all the left rows.
_DEPTH, _WIDTH = 32, 512


# Grades are never NaN. Told so, the compiler turns min and max into single vector instructions.
@jit(fastmath={"nnan", "nsz"})
def raise_to_product(out: Floats, left: Floats, right: Floats, multiply: bool) -> None:
    """out[i, k] = max(out[i, k], max over j of left[i, j] and right[j, k]), in place."""
    inner, width = right.shape
    for start in range(0, width, _WIDTH):
        stop = min(start + _WIDTH, width)
        for top in range(0, inner, _DEPTH):
            last = min(top + _DEPTH, inner) - 1
            for i in range(len(left)):
                best = out[i, start:stop]
                # Four terms share one load and store. Max ignores repeats, so a ragged end
                # simply takes its last term again.
                for j in range(top, last + 1, 4):
                    j1, j2, j3 = min(j + 1, last), min(j + 2, last), min(j + 3, last)
                    a0, a1, a2, a3 = left[i, j], left[i, j1], left[i, j2], left[i, j3]
                    b0, b1 = right[j, start:stop], right[j1, start:stop]
                    b2, b3 = right[j2, start:stop], right[j3, start:stop]
                    if multiply:
                        for k in range(len(best)):
                            low = max(a0 * b0[k], a1 * b1[k])
                            high = max(a2 * b2[k], a3 * b3[k])
                            best[k] = max(best[k], max(low, high))
                    else:
                        for k in range(len(best)):
                            low = max(min(a0, b0[k]), min(a1, b1[k]))
                            high = max(min(a2, b2[k]), min(a3, b3[k]))
                            best[k] = max(best[k], max(low, high))
