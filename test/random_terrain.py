"""Hills for tests, and an independent reading of them."""

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import gaussian_filter


def write_asc(path, heights_m, post_m, west_m, south_m, nodata=-9999):
    """`heights_m` is [row, column] from the south-west; `west_m` and `south_m` are the outer edges."""
    rows, columns = heights_m.shape
    header = f"ncols {columns}\nnrows {rows}\nxllcorner {west_m}\nyllcorner {south_m}\ncellsize {post_m}"
    np.savetxt(path, heights_m[::-1], "%.3f", header=f"{header}\nNODATA_value {nodata}", comments="")
    return path


def random_hills(path, random, half_m, relief_m, post_m=30.0):
    """Writes a grid centred on (0, 0), and returns its height as a function of rows of x and y."""
    count = 2 * int(half_m / post_m) + 2
    heights_m = gaussian_filter(random.standard_normal((count, count)), random.uniform(2, 6))
    heights_m = (500 + relief_m * (heights_m - heights_m.min()) / np.ptp(heights_m)).round(3)
    write_asc(path, heights_m, post_m, -count * post_m / 2, -count * post_m / 2)
    posts_m = (np.arange(count) - count / 2 + 0.5) * post_m
    return RegularGridInterpolator((posts_m, posts_m), heights_m.T)
