"""What pages are drawn with: widgets, charts, phrases, and the rules for what shows."""
