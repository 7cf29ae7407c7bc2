"""What code tells from the form of a question or a reply, and how it words a condition."""
