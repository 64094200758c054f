"""What each kind of block means. `kinds.py` lists them."""
