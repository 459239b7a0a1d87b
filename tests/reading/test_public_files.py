"""Public files, against the sizes and quirks that their sources describe."""

import numpy as np
import pytest

import ifsclust as ic

# The items, the first item's name, and the criteria. Without a header, a class counts as one.
READABLE = {
    "fuzzy/FuzzyJelly_patients.csv": (4, "Al", 5),
    "fuzzy/muflon_Data1.csv": (2, "1", 2),
    "labelled/corporate_rating.csv": (2029, "Whirlpool Corporation", 25),
    "labelled/ecoli.data": (336, "AAT_ECOLI", 7),
    "labelled/glass.data": (214, "1", 10),
    "labelled/ionosphere.csv": (351, "1", 34),
    "labelled/iris.csv": (150, "1", 4),
    "labelled/wdbc.data": (569, "842302", 30),
    "labelled/wheat-seeds.csv": (210, "1", 8),
    "labelled/wine.csv": (178, "1", 14),
    "medical/ThoraricSurgery.csv": (470, "1", 14),
    "medical/bcw_with_header.csv": (699, "1000025", 9),
    "medical/breast-cancer-wisconsin.data": (699, "1000025", 10),
    "medical/parkinsons.data": (195, "phon_R01_S01_1", 23),
    "products/Cereals.xlsx": (77, "100%_Bran", 13),
    "products/Mall_Customers.csv": (200, "0001", 3),
    "products/auto-mpg.data": (398, "chevrolet chevelle malibu", 8),
    "products/auto-mpg_CR_line_ends.csv": (398, "chevrolet chevelle malibu", 2),
    "products/cereal.csv": (77, "100% Bran", 13),
    "products/laptop_data.csv": (1303, "0", 4),
    "products/mtcars.csv": (32, "Mazda RX4", 11),
    "products/penguins.csv": (344, "1", 4),
    "products/vans.csv": (10, "EVI MD", 9),
    "products/wholesale_customers.csv": (440, "1", 6),
    "products/winequality-red.csv": (1599, "1", 12),
}
REFUSED = {
    "fuzzy/fzTOPSIS_ratings.xlsx": "--terms",
    "fuzzy/muflon_Data.csv": "column 'c1': row 2 has '0.3,0,5'",
    "products/Cars93.csv": "'Cylinders': row 58 has 'rotary'.*\n.*--missing rotary",
    "products/auto-mpg.csv": "9 columns, but row 34 has 10 values.*row 376 has 10",
}


def blanks(table):
    return sum(int(np.isnan(column).sum()) for column in table.columns)


@pytest.mark.parametrize("name", READABLE)
def test_a_file_gives_its_items_and_clusters(public_data, name):
    table = ic.read_table(public_data / name)
    assert (len(table), table.items[0], len(table.criteria)) == READABLE[name]
    assert len(ic.cluster(table, c=2).to_frame()) == len(table)


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_with_its_cause(public_data, name):
    with pytest.raises(ic.InputError, match=REFUSED[name]):
        ic.read_table(public_data / name)


def test_laptops_have_units(public_data):
    table = ic.read_table(public_data / "products/laptop_data.csv")
    units = {criterion.name: criterion.unit for criterion in table.criteria}
    assert units == {"Inches": "", "Ram": "GB", "Weight": "kg", "Price": ""}


def test_blanks_are_counted(public_data):
    assert blanks(ic.read_table(public_data / "products/auto-mpg.data")) == 6
    cars = ic.read_table(public_data / "products/Cars93.csv", missing="rotary")
    assert (cars.items[0], blanks(cars)) == ("Integra", 13 + 1)


def test_the_prose_sheet_is_passed_over(public_data):
    table = ic.read_table(public_data / "products/Cereals.xlsx")
    assert "Read Data from DASL!A1:P78" in table.notes[0]
    assert blanks(table) == 4
    assert len(ic.read_table(public_data / "products/Cereals.xlsx", sheet=3)) == 77


def test_true_and_false_are_used_and_codes_on_request(public_data):
    table = ic.read_table(public_data / "medical/ThoraricSurgery.csv", category="DGN,PRE6,PRE14")
    kinds = [criterion.kind for criterion in table.criteria]
    assert [kinds.count(kind) for kind in ("number", "yes/no", "category")] == [3, 11, 3]


def test_patients_have_if_criteria(public_data):
    table = ic.read_table(public_data / "fuzzy/FuzzyJelly_patients.csv")
    assert {criterion.kind for criterion in table.criteria} == {"if"}


def test_grades_with_a_terms_file_give_five_suppliers_from_three_experts(public_data, examples):
    table = ic.read_table(public_data / "fuzzy/fzTOPSIS_ratings.xlsx", terms=examples / "terms.csv")
    assert (len(table), len(table.panel.experts), len(table.criteria)) == (5, 3, 14)
