"""The tables of actions, and the menus that are built from them."""
