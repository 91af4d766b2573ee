"""Results to take away: JSON, terminal text, CSV and one HTML file."""
