"""What all three tools share, short of files and drawing. Light enough for every start-up."""
