"""GeoTIFFs of one band, written with none of the product's own code."""

import rasterio


def write_geotiff(path, values, crs, transform, nodata=None):
    """`values` is [row, column] in the file's order, and keeps its type."""
    rows, columns = values.shape
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, crs, transform, values.dtype, nodata) as file:
        file.write(values, 1)
    return path
