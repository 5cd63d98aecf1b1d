package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.dialect.Load;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes rows in COPY's text format, for tables with a type that only the server can parse. */
final class TextRows implements CopyLoader.RowWriter {
  private final TextForm[] forms;
  private final DataType.Kind[] kinds;
  private final List<UnaryOperator<String>> spellings;

  TextRows(List<Load.Field> fields) {
    List<DataType> types = fields.stream().map(field -> field.binding().type()).toList();
    forms = types.stream().map(TextForm::of).toArray(TextForm[]::new);
    kinds = types.stream().map(DataType::kind).toArray(DataType.Kind[]::new);
    spellings = fields.stream().map(ArrayText::of).toList();
  }

  @Override
  public void write(List<Batch> batches, CopyBuffer out) throws SQLException {
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        for (int column = 0; column < forms.length; column++) {
          cell(batch.vector(column), column, row, out);
          out.putByte(column + 1 < forms.length ? '\t' : '\n');
        }
      }
    }
  }

  private void cell(ColumnVector from, int column, int row, CopyBuffer out) throws SQLException {
    if (from.isNull(row)) {
      out.putByte('\\');
      out.putByte('N');
      return;
    }
    switch (kinds[column]) {
      case STRING, JSON, LIST, MAP, STRUCT, NUMERIC, BITS ->
          text((BytesVector) from, column, row, out);
      case BINARY -> hex((BytesVector) from, row, out);
      default -> {
        int at = out.reserve(forms[column].maxLength(from, row));
        out.advanceTo(forms[column].print(from, row, out.bytes(), at));
      }
    }
  }

  private void text(BytesVector from, int column, int row, CopyBuffer out) throws SQLException {
    int start = from.start(row);
    if (spellings.get(column) instanceof ArrayText array
        && from.length(row) > 0
        && from.buffer()[start] != '{') {
      byte[] text = array.apply(from.getString(row)).getBytes(StandardCharsets.UTF_8);
      escaped(text, 0, text.length, out);
    } else {
      escaped(from.buffer(), start, start + from.length(row), out);
    }
  }

  private static void escaped(byte[] text, int from, int end, CopyBuffer out) throws SQLException {
    int start = from;
    for (int at = start; at < end; at++) {
      byte next = text[at];
      if (next == '\\' || next == '\n' || next == '\r' || next == '\t') {
        out.put(text, start, at - start);
        out.putByte('\\');
        out.putByte(next == '\n' ? 'n' : next == '\r' ? 'r' : next == '\t' ? 't' : next);
        start = at + 1;
      }
    }
    out.put(text, start, end - start);
  }

  private static void hex(BytesVector from, int row, CopyBuffer out) throws SQLException {
    HexFormat hex = HexFormat.of();
    out.putByte('\\');
    out.putByte('\\');
    out.putByte('x');
    int end = from.start(row) + from.length(row);
    for (int at = from.start(row); at < end; at++) {
      byte next = from.buffer()[at];
      out.putShort(hex.toHighHexDigit(next) << 8 | hex.toLowHexDigit(next));
    }
  }
}
