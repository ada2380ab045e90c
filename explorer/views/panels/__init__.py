"""The forms, bars and windows around the plots."""
