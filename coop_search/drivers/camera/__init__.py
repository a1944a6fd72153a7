"""From a detector's boxes in the picture to scans on the map."""
