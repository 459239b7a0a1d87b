"""What is said about each kind of result, as findings. No module here lays anything out."""
