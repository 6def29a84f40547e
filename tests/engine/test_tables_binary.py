"""Workbooks and .mat files."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat

from engine.errors import InputError
from engine.files.tables import limits, read_table

X = np.arange(12.0).reshape(6, 2) ** 2
Y = np.array([[1], [2], [1], [2], [1], [2]])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def mat(compress=True, **variables):
    savemat(file := io.BytesIO(), variables, do_compression=compress)
    return file.getvalue()


def code_of(content, **overrides):
    with pytest.raises(InputError) as caught:
        read_table(content, **overrides)
    return caught.value.code


def test_the_sheet_with_the_table_is_found_and_another_can_be_chosen():
    day = datetime.datetime(2024, 1, 2)
    rows = [[None, 1.234, "1,5", day, True], [None, 2.5, "2,5", day.replace(day=3), False]]
    content = workbook(
        Notes=[["Read me"]],
        Data=[["A title"], [], [None, "x", "typed", "when", "ok"], *rows],
        Other=[["u", "v"], [1, 2]],
        Blank=[],
    )
    table = read_table(content)
    assert table.sheets == ("Notes", "Data", "Other", "Blank")
    assert (table.reading.sheet, table.reading.header) == ("Data", 3)
    assert table.frame.to_dict("list") == {
        "x": [1.234, 2.5],
        "typed": [1.5, 2.5],
        "when": ["2024-01-02", "2024-01-03"],
        "ok": ["TRUE", "FALSE"],
    }
    assert list(read_table(content, sheet="Other").frame) == ["u", "v"]
    assert code_of(content, sheet="Blank") == "empty_sheet"
    assert code_of(content, sheet="None") == "no_such_sheet"


def test_bad_workbooks(monkeypatch):
    content = workbook(Data=[["x", "y"], *([i, i] for i in range(300))])
    assert code_of(content[: len(content) // 2]) == "damaged_workbook"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", "1,2")
    assert code_of(file.getvalue()) == "other_archive"
    monkeypatch.setattr(limits, "MAX_ROWS", 150)
    assert code_of(content) == "too_many_rows"
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * len(content))
    assert code_of(content) == "unpacks_too_large"


@pytest.mark.parametrize("folder", [b"/xl/worksheets/", b"worksheets/"])  # Excel writes the second
def test_a_long_sheet_is_refused_unread_and_spoils_no_other(folder, monkeypatch):
    content = workbook(Short=[["x", "y"], [1, 2]], Long=[[i, i] for i in range(300)])
    source = zipfile.ZipFile(io.BytesIO(content))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            xml = source.read(name).replace(b'Target="/xl/worksheets/', b'Target="' + folder)
            archive.writestr(name, xml)
    monkeypatch.setattr(limits, "MAX_ROWS", 150)
    assert len(read_table(file.getvalue(), sheet="Short").frame) == 1
    monkeypatch.delattr("engine.files.tables.workbook.collect")
    assert code_of(file.getvalue(), sheet="Long") == "too_many_rows"


def test_mat_keeps_its_split_when_a_row_is_dropped():
    y = np.array([[0.5], [np.nan], [1], [2], [3], [4]])
    table = read_table(mat(X=X, y=y, Xval=X[:2], yval=y[2:4], Xtest=X[:1], ytest=y[:1], k=3))
    dataset = table.to_dataset("y")
    assert [part.tolist() for part in dataset.given_split] == [[0, 1, 2, 3, 4], [5, 6], [7]]
    assert ("unused_variables", {"names": "k"}) in table.notes


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": Y.T},
        {"x": X.T, "Y": Y},
        {"X": sparse.csc_array(X), "y": Y.astype(np.uint8)},
        {"X_train": X, "y_train": np.eye(2)[Y[:, 0] - 1]},
    ],
)
def test_mat_variants(variables):
    dataset = read_table(mat(compress=False, **variables)).to_dataset()
    np.testing.assert_array_equal(dataset.X, X)
    assert dataset.y.tolist() == Y[:, 0].tolist()


def test_bad_mat_files(monkeypatch):
    assert code_of(mat(Theta1=X)) == "no_x_and_y"
    assert code_of(mat(X="words", y=Y)) == "no_x_and_y"
    assert code_of(mat(X=X, y=Y[:5])) == "matlab_shapes"
    assert code_of(mat(X=X, y=Y, Xval=X[:, :1], yval=Y)) == "matlab_shapes"
    assert code_of(mat(X=X * 1j, y=Y)) == "not_numbers"
    assert code_of(mat(X=X, y=Y)[:-9]) == "damaged_matlab"
    plain, doubles = mat(compress=False, X=X, y=Y), b"\x09\0\0\0\x60\0\0\0"
    assert code_of(plain.replace(doubles, b"\x76" + doubles[1:])) == "damaged_matlab"
    assert code_of(b"MATLAB 7.3 MAT-file" + bytes(600)) == "matlab_version"
    assert code_of(mat(X=sparse.csc_array((10**8, 2)), y=Y)) == "too_many_rows"
    X_part, y_part = sparse.csc_array((3_000, 900)), np.zeros((3_000, 1))
    assert code_of(mat(X=X_part, y=y_part, Xval=X_part, yval=y_part)) == "too_many_cells"
    zeros = mat(X=np.zeros((5_000, 50)), y=np.zeros((5_000, 1)))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    assert len(zeros) < 10_000 and code_of(zeros) == "unpacks_too_large"
