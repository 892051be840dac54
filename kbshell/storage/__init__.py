"""Knowledge-base folders, tables and saved consultations."""
