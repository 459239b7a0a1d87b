"""The groups that a business defines by rules, such as tiers, quadrants and ABC classes."""
