"""Fuzzy maximum-likelihood clustering: the mixture, and the vote that learns its shape."""
