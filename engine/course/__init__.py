"""The course's programming exercises 1 to 5: their settings, and the numbers that they print."""
