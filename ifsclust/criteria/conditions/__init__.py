"""The one language of --require and --class, as in "price<=500". It is parsed, and never run."""
