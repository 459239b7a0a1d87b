"""Text that every layer handles: names and their lookup, options in messages, and markup."""
