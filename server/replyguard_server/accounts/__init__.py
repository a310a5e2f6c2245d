"""Who may sign in, and what each account may do."""
