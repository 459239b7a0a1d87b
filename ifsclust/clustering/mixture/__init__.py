"""The mixture model behind Gath-Geva: its variables, its EM and the starts for that."""
