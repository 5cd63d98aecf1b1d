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
share = -(-table.num_rows // len(queries))


def write(part):
    pyarrow.parquet.write_table(table.slice(part * share, share), f"{folder}/part-{part}.parquet")


with ThreadPoolExecutor() as pool:
    list(pool.map(write, range(len(queries))))
