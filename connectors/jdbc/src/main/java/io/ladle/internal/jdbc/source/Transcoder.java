package io.ladle.internal.jdbc.source;

import com.google.common.collect.Maps;
import io.ladle.api.connector.BadRow;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the stored bytes of the columns whose true encoding a job names into UTF-8. */
final class Transcoder {
  private record Decoding(CharsetDecoder decoder, TextForm form) {}

  private final Map<Integer, Decoding> decodings = new HashMap<>();
  private final Batch out;

  Transcoder(List<ReadPlan.Input> columns, Schema schema) {
    for (int i = 0; i < columns.size(); i++) {
      String encoding = columns.get(i).encoding();
      if (encoding != null) {
        TextForm form = TextForm.of(schema.column(i).type());
        decodings.put(i, new Decoding(Charset.forName(encoding).newDecoder(), form));
      }
    }
    out = new Batch(decodings.isEmpty() ? Schema.of() : schema, Long.MAX_VALUE);
  }

  boolean passesAll() {
    return decodings.isEmpty();
  }

  /** The rows whose bytes are text in their encodings, valid until the next call. */
  Batch apply(Batch in, BatchConverter.Rejects rejects) throws IOException {
    if (decodings.isEmpty()) {
      return in;
    }
    out.clear();
    for (int row = 0; row < in.size(); row++) {
      int column = 0;
      try {
        for (; column < in.schema().size(); column++) {
          copy(in, row, column);
        }
        out.setPosition(out.size(), in.position(row));
        out.endRow();
      } catch (ValueException e) {
        String name = in.schema().column(column).name();
        // The text of a column that is still to be decoded is not its value.
        Map<String, String> values =
            Maps.filterKeys(
                in.fields(row),
                other -> !decodings.containsKey(in.schema().names().indexOf(other)));
        rejects.reject(
            new BadRow(
                in.position(row), name, String.valueOf(e.getMessage()), in.text(row), values));
      }
    }
    return out;
  }

  private void copy(Batch in, int row, int column) {
    ColumnVector into = out.vector(column);
    Decoding decoding = decodings.get(column);
    if (in.vector(column).isNull(row)) {
      into.setNull(out.size());
    } else if (decoding == null) {
      into.copy(out.size(), in.vector(column), row);
    } else {
      BytesVector values = in.bytes(column);
      ByteBuffer stored = ByteBuffer.wrap(values.buffer(), values.start(row), values.length(row));
      try {
        ByteBuffer text = StandardCharsets.UTF_8.encode(decoding.decoder().decode(stored));
        decoding.form().parse(text.array(), text.arrayOffset(), text.limit(), into, out.size());
      } catch (CharacterCodingException e) {
        throw new ValueException(
            "its bytes are not %s; name this column's own encoding in \"encodings\""
                .formatted(decoding.decoder().charset()));
      }
    }
  }
}
