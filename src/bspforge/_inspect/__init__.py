"""Looking at built maps, whichever builder made them."""
