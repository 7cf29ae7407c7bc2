"""What a conversation has heard and remembers, and how it is carried on."""
