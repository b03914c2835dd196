"""Cards, printings and sets, and the database that holds them."""
