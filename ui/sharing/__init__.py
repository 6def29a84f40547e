"""Links, saved files and exports."""
