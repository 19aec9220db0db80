"""One reader for each format. A reader knows spelling only: what an op means is its rule's business."""
