"""Pictures for slides and tables for spreadsheets."""
