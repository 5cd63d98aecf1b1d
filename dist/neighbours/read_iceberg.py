"""Prints, as JSON, the rows of each version of an Iceberg table whose metadata file is given."""

import json
import sys

from pyiceberg.table import StaticTable


def text(value):
    if value is None or isinstance(value, str):
        return value
    return value.hex() if isinstance(value, bytes) else str(value)


def rows(metadata):
    table = StaticTable.from_metadata(metadata).scan().to_arrow()
    return [[text(value) for value in row.values()] for row in table.to_pylist()]


print(json.dumps([rows(metadata) for metadata in sys.argv[1:]]))
