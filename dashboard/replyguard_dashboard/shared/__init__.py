"""What every feature uses: access checks, security, error pages, the layout, macros and styles."""
