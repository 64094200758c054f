"""What each kind of block means. `table.py` lists them."""
