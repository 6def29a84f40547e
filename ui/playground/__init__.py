"""The live view. Python trains and sends weights; the browser plays and paints them."""
