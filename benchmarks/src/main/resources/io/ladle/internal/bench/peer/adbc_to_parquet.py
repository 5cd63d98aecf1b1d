"""Usage: URL=... adbc_to_parquet.py FILE QUERY

Streams a query's rows into one Parquet file.
"""

import os
import sys

import adbc_driver_postgresql.dbapi
import pyarrow.parquet

file, query = sys.argv[1:]
with adbc_driver_postgresql.dbapi.connect(os.environ["URL"]) as connection:
    with connection.cursor() as cursor:
        cursor.execute(query)
        batches = cursor.fetch_record_batch()
        with pyarrow.parquet.ParquetWriter(file, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)
