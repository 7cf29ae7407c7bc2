"""A batch's output: the owner's sheet or a line for each row, its summary, and what a stopped run keeps."""
