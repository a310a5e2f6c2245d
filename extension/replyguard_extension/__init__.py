"""The browser extension, held as package data under browser/."""
