"""The replyguard command, and the assembly of the parts into one product."""
