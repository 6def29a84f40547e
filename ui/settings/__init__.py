"""The controls that edit the experiment, which most pages show."""
