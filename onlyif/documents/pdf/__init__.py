"""PDF files. `reading` leads each page through the other modules, and gives the blocks."""
