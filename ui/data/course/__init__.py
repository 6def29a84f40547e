"""The course's exercises: their settings in one click, their numbers, and loaded weights."""
