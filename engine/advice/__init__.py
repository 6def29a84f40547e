"""Whether a model is any good, and what to try next.

judge/     folds, the trial runner, guessing, the baseline and the rules. The rest build on it
curves/    learning and validation curves, bias and variance, and model selection
verdict/   What next?: the diagnosis and the remedies
runs/      the playground's notices on one run, and their cures
tuning/    the search for a good model
"""
