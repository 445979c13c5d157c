"""`ask`: a short, checked answer from past research, with no web."""
