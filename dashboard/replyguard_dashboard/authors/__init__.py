"""One author's comments, and trusting or blocking them."""
