"""What an event does to players and targets, and the draw that players can verify."""
