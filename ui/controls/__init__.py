"""Each page's own controls, which links and lessons can set. See docs/controls.md."""
