"""Reading users' tables and writing their files. No learning maths is in here."""
