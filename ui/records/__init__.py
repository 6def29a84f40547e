"""What a student has tried, looked at and answered. Their browser keeps it."""
