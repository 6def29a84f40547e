"""The live view as one HTML file, which plays a run with no server."""
