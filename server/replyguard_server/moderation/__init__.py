"""From a verdict to an action on YouTube: rules, decisions, the connection and the audit log."""
