"""Work as links, saved files, scripts, formulas and tables. docs/formats.md has the formats."""
