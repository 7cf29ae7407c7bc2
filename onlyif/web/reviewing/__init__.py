"""The pages on which a policy's owner reviews its book."""
