"""A file's variables and styles: listed, written as token files, and read back from them."""
