"""The labs. `base` says what a lab is, `shared` has what several use, and each lab has a folder with its `lab.py`."""
