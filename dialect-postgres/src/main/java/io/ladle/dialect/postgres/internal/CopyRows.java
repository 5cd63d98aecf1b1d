package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.BulkReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * A running COPY. The server sends one CopyData message for each row. The end of the copy is left
 * to the driver.
 */
final class CopyRows implements BulkReader.Rows {
  /** A message's type and length. The length counts itself. */
  private static final int FRAME = 5;

  /** Reads what the messages hold, in one of COPY's formats. */
  interface Content {
    /** Takes a message's bytes from the input, and adds its row to the batch. */
    void read(CopyInput input, int length) throws IOException;
  }

  private final CopyOut copy;
  private final CopyInput input;
  private final Batch batch;
  private final Content content;
  private boolean ended;

  CopyRows(CopyOut copy, CopyInput input, Batch batch, Content content) {
    this.copy = copy;
    this.input = input;
    this.batch = batch;
    this.content = content;
  }

  @Override
  public boolean fill() throws SQLException {
    try {
      input.widen();
      while (!ended && !batch.isFull()) {
        readMessage();
      }
      return !ended;
    } catch (IOException e) {
      throw new SQLException("the connection was lost during COPY: " + e.getMessage(), "08006", e);
    }
  }

  private void readMessage() throws IOException, SQLException {
    byte[] bytes = input.require(FRAME);
    byte type = bytes[input.at()];
    int size = 1 + BigEndian.getInt(bytes, input.at() + 1);
    if (type == 'd') {
      input.skip(FRAME);
      content.read(input, size - FRAME);
    } else {
      readOther(type, size);
    }
  }

  private void readOther(byte type, int size) throws IOException, SQLException {
    if (type == 'N' || type == 'S' || type == 'A') {
      // Past a notice or the like, the driver would go on to take the next row.
      input.skip(size);
    } else if (type == 'E') {
      // The driver would read on, and lose the reason if the server then hangs up.
      String fields =
          new String(input.require(size), input.at() + FRAME, size - FRAME, StandardCharsets.UTF_8);
      throw new PSQLException(new ServerErrorMessage(fields));
    } else if (copy.readFromCopy() == null) {
      ended = true;
    } else {
      throw new SQLException("the server sent rows after the end of COPY", "08P01");
    }
  }
}
