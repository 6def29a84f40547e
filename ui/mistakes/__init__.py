"""The page "Mistakes": where the current model goes wrong."""
