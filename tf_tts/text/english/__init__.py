"""How English says each kind of written form. `kinds.py` has the order in which they are looked for."""
