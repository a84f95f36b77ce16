"""From a Parquet file to a DataFrame, if it unpacks within the limits."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from genlab.tables import limits
from genlab.tables.source import Content, open_bytes

UNPACKED = "The unpacked table"


def read_parquet(content: Content) -> pd.DataFrame:
    try:
        with open_bytes(content) as file:
            about = pq.read_metadata(file)
            limits.check_shape(about.num_rows, about.num_columns)
            groups = [about.row_group(i) for i in range(about.num_row_groups)]
            values = sum(g.column(j).num_values for g in groups for j in range(g.num_columns))
            stored = sum(group.total_byte_size for group in groups)
            limits.check_bytes(max(stored, 8 * values), UNPACKED)
            # A long text repeated in every row is stored once, so measure it while packed.
            paths = [about.schema.column(j).path for j in range(about.num_columns)]
            table = pq.ParquetFile(file, read_dictionary=paths).read()
        limits.check_bytes(sum(map(_text_bytes, table.columns)), UNPACKED)
        return table.cast(about.schema.to_arrow_schema()).to_pandas(split_blocks=True)
    except (pa.ArrowException, OSError):
        raise ValueError("The Parquet file is damaged or cut short.") from None


def _text_bytes(column: pa.ChunkedArray) -> int:
    return sum(
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        for chunk in column.chunks
        if pa.types.is_dictionary(chunk.type)
    )
