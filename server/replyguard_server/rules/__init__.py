"""What each channel flags and holds: sensitivities, blocked words, trusted and blocked authors."""
