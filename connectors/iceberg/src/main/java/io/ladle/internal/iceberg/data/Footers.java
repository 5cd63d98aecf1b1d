package io.ladle.internal.iceberg.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Reads the footer of a Parquet file. */
final class Footers {
  static final String MAGIC = "PAR1";
  static final int TAIL = 8;

  private Footers() {}

  static FileMetaData read(InputFile file) throws IOException {
    try (SeekableInputStream in = file.newStream()) {
      in.seek(Math.max(0, file.getLength() - TAIL));
      byte[] tail = in.readNBytes(TAIL);
      if (tail.length < TAIL
          || !new String(tail, Integer.BYTES, MAGIC.length(), UTF_8).equals(MAGIC)) {
        throw new LadleException(
            file.location() + " is damaged or encrypted: it does not end with " + MAGIC);
      }
      in.seek(
          file.getLength() - TAIL - ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt());
      return Util.readFileMetaData(new BufferedInputStream(in, 1 << 16));
    }
  }

  /** A footer with the length and the mark that end a file. */
  static byte[] write(FileMetaData footer) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(TAIL)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size())
            .put(MAGIC.getBytes(UTF_8))
            .array());
    return out.toByteArray();
  }
}
