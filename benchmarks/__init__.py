"""Speed and accuracy targets, each beside its peer or baseline from the same run."""
