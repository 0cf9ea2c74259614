"""Questions about systems, and changes to them."""
