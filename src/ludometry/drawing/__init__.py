"""What all pictures and pages share: the theme, label placing, and saving."""
