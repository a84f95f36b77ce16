"""From a Parquet file to a DataFrame, if it unpacks within the limits."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from genlab.errors import InputError
from genlab.language import lazy_gettext, translate
from genlab.tables import limits
from genlab.tables.source import Content, open_bytes

DAMAGED = lazy_gettext("The Parquet file is damaged or cut short.")
UNPACKED = lazy_gettext("The unpacked table")
# Beside a gap these would become floats, and long keys would lose digits.
_LONG = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def read_parquet(content: Content) -> pd.DataFrame:
    try:
        with open_bytes(content) as file:
            # Not the metadata of single columns: where that is damaged, Arrow ends the process.
            about = pq.read_metadata(file)
            limits.check_shape(about.num_rows, about.num_columns)
            limits.check_bytes(8 * about.num_rows * about.num_columns, UNPACKED)
            groups = map(about.row_group, range(about.num_row_groups))
            limits.check_bytes(sum(group.total_byte_size for group in groups), UNPACKED)
            # A long text repeated in every row is stored once, so measure it while packed.
            schema = about.schema.to_arrow_schema()
            flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
            batches, size = [], 0
            for batch in pq.ParquetFile(file, read_dictionary=flat).iter_batches(8192):
                size += sum(map(_unpacked_bytes, batch.columns))
                limits.check_bytes(size, UNPACKED)
                batches.append(batch.cast(schema))
        table = pa.Table.from_batches(batches, schema)
        table.validate(full=True)
    except pa.ArrowException, OSError, UnicodeError:
        raise InputError(translate(DAMAGED)) from None
    try:
        return table.to_pandas(split_blocks=True, date_as_object=False, types_mapper=_LONG.get)
    except Exception:  # pandas trusts the file's description of its columns, and fails in any way
        raise InputError(translate(DAMAGED)) from None


def _unpacked_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
