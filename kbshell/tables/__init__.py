"""Users' spreadsheets: reading them, telling what their columns hold, and writing them."""
