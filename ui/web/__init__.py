"""What the browser components share: the plotting kit, styles, and the bundling of scripts."""
