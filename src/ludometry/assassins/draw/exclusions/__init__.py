"""The steps of a draw that keep people apart.

Published proofs are checked by running these again, so what they give for a seed must never change.
A better method needs a new format of proof. Stored proofs in the tests guard each format.
"""
