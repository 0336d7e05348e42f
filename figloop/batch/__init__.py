"""Batches, images and undo."""
