"""What a node builder makes: the tree, the blockmap and the reject, in every format."""
