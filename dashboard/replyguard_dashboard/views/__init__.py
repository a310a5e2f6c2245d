"""The pages for reviewing comments and for accounts, one blueprint a module."""
