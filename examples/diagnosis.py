"""Diagnosis by composing IF relations, on the textbook case of De, Biswas and Roy 2001."""

import ifsclust as ic

symptoms = ic.read_matrix("examples/matrices/patients.csv")
signs = ic.read_matrix("examples/matrices/diagnoses.csv")
suffers = symptoms @ signs.T

# The paper's score: how sure the diagnosis is, less the doubt that hesitancy may add.
scores = suffers.mu - suffers.nu * suffers.pi
for patient, row in zip(suffers.rows, scores, strict=True):
    print(f"{patient}: {suffers.columns[row.argmax()]} ({row.max():.2f})")
