"""From bytes, frames and arrays to datasets."""
