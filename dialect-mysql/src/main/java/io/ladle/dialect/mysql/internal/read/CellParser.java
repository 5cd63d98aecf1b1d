package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;

/** Sets a row of a vector from the server's text for a value, which is not NULL. */
final class CellParser {
  private final DataType.Kind kind;
  private final TextForm form;

  CellParser(DataType type) {
    kind = type.kind();
    // A FLOAT is selected as a double.
    form = TextForm.of(type.isDouble() ? DataType.FLOAT64 : type);
  }

  void parse(byte[] text, int start, int end, ColumnVector into, int row) {
    switch (kind) {
      case STRING, BINARY, BITS, JSON -> ((BytesVector) into).set(row, text, start, end - start);
      case DATE, TIMESTAMP, INSTANT -> parseDate(text, start, end, into, row);
      case FLOAT32 -> {
        DoubleVector values = (DoubleVector) into;
        form.parse(text, start, end - start, values, row);
        values.set(row, (float) values.get(row));
      }
      default -> form.parse(text, start, end - start, into, row);
    }
  }

  /** A zero year, month or day, or a day past the month's end, never becomes a nearby date. */
  private void parseDate(byte[] text, int start, int end, ColumnVector into, int row) {
    try {
      form.parse(text, start, end - start, into, row);
    } catch (ValueException e) {
      throw new ValueException(
          e.getMessage()
              + "; to keep such values, set the column to \"string\" in the source's \"types\"");
    }
  }
}
