"""Keep each user to their share: rates, caps and budgets."""
