"""What each screen shows: figures, readouts and wording, assembled into a board."""
