"""What goes into a graph, what it keeps between nodes, and what comes out."""
