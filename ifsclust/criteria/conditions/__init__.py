"""Conditions such as "price<=500", for --require and --class. They are never run as code."""
