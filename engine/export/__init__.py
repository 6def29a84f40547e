"""Taking work away: links, saved files, scripts, formulas and tables. See docs/formats.md."""
