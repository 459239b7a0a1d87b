"""Patients and diagnoses: De, Biswas and Roy 2001, as quoted by fsmpy. The results are computed."""

import polars as pl

from ifsclust import IFN, IFMatrix


def test_symptoms_composed_with_diagnoses(examples):
    patients, diagnoses = (
        IFMatrix.from_frame(pl.read_csv(examples / "matrices" / name))
        for name in ("patients.csv", "diagnoses.csv")
    )
    result = patients @ diagnoses.T
    assert result["Al", "malaria"] == IFN(0.7, 0.1)
    assert result["Bob", "stomach_problem"] == IFN(0.6, 0.1)
