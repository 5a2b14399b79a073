"""How players learn their own secrets: their page, cards, mail and notifications."""
