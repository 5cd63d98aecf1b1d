"""Usage: URL=... to_parquet.py FOLDER QUERY...

Reads the queries side by side, then writes their rows as that many Parquet files side by side.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import connectorx
import pyarrow.parquet

folder, *queries = sys.argv[1:]
table = connectorx.read_sql(os.environ["URL"], queries, return_type="arrow")

# Timestamps arrive as date64, whose time of day Parquet would drop, and MySQL's TEXT as bytes.
better = {pyarrow.date64(): pyarrow.timestamp("ms"), pyarrow.large_binary(): pyarrow.large_string()}
table = table.cast(pyarrow.schema((f.name, better.get(f.type, f.type)) for f in table.schema))
share = -(-table.num_rows // len(queries))


def write(part):
    pyarrow.parquet.write_table(table.slice(part * share, share), f"{folder}/part-{part}.parquet")


with ThreadPoolExecutor() as pool:
    list(pool.map(write, range(len(queries))))
