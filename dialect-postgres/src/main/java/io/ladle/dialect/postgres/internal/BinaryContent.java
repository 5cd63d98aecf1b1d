package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a binary COPY. */
final class BinaryContent implements CopyRows.Content {

  /** The signature, the flags, and the length of an extension that no server sends. */
  private static final int HEADER = 19;

  private final Batch batch;
  private final CopyRowDecoder decoder;
  private final @Nullable BytesVector encoded;
  private int header = HEADER;

  /** A reader that, if rows may pass, leaves all but long ones as they are. */
  BinaryContent(Batch batch, boolean pass) {
    this.batch = batch;
    decoder = new CopyRowDecoder(batch);
    encoded = pass ? batch.holdEncoded() : null;
  }

  /** A row's fields, each after its length, in the forms that {@link CopyRowDecoder} reads. */
  static RowEncoding encoding(Schema schema) {
    return new RowEncoding(
        "postgres-binary " + schema.columns().stream().map(Column::type).toList());
  }

  @Override
  public void read(CopyInput input, int length) throws IOException {
    int fields = length - header - Short.BYTES;
    input.skip(length - fields);
    header = 0;
    if (fields == 0) {
      // The trailer has no fields.
      return;
    }
    if (fields > CopyInput.WINDOW || fields > batch.maxValueSize()) {
      readLongRow(input);
    } else {
      byte[] bytes = input.require(fields);
      if (encoded == null) {
        decoder.row(bytes, input.at(), batch.size());
      } else {
        decoder.check(bytes, input.at(), batch.size());
        encoded.set(batch.size(), bytes, input.at(), fields);
      }
      input.skip(fields);
    }
    batch.endRow();
  }

  /** Large values go straight into their vectors, which check the limit before they make room. */
  private void readLongRow(CopyInput input) throws IOException {
    int row = batch.size();
    if (encoded != null) {
      encoded.setNull(row);
    }
    for (int column = 0; column < batch.schema().size(); column++) {
      int length = BigEndian.getInt(input.require(Integer.BYTES), input.at());
      input.skip(Integer.BYTES);
      try {
        if (length < 0) {
          batch.vector(column).setNull(row);
        } else if (decoder.isVerbatim(column)) {
          BytesVector values = batch.bytes(column);
          int start = values.allocate(row, length);
          input.read(values.buffer(), start, length);
        } else {
          decoder.field(column, row, input.require(length), input.at(), length);
          input.skip(length);
        }
      } catch (ValueException e) {
        throw e.inColumn(batch.schema().column(column).name());
      }
    }
  }
}
