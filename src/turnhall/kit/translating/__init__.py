"""Find the text of a game, or of the site, and keep its `.po` files up to date."""
