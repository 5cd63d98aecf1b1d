package io.ladle.internal.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.CountingOutputStream;
import io.ladle.api.LadleException;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Copies the files' row groups as they are, and writes one footer with their new offsets. */
final class ParquetJoiner implements FileJoiner {
  private static final byte[] MAGIC = ParquetWriter.MAGIC.getBytes(US_ASCII);
  private static final int TAIL = Integer.BYTES + MAGIC.length;
  private static final int BUFFER_SIZE = 128 << 10;

  /** A file's footer, and the offset at which it starts. */
  private record Ending(FileMetaData meta, long offset) {}

  @Override
  public void checkStored(InputFile stored, InputFile model) throws IOException {
    FileMetaData found = ending(stored).meta();
    FileMetaData wanted = ending(model).meta();
    if (!found.getSchema().equals(wanted.getSchema())
        || !Objects.equals(found.getKey_value_metadata(), wanted.getKey_value_metadata())) {
      throw new LadleException("Ladle did not write it with this job's columns and types");
    }
  }

  private static Ending ending(InputFile file) throws IOException {
    try (SeekableStream in = file.open()) {
      in.seek(Math.max(0, file.length() - TAIL));
      byte[] tail = Arrays.copyOf(in.readNBytes(TAIL), TAIL);
      long offset = file.length() - TAIL - Integer.toUnsignedLong(Bytes.getInt(tail, 0));
      if (offset < MAGIC.length
          || !Arrays.equals(tail, Integer.BYTES, TAIL, MAGIC, 0, MAGIC.length)) {
        throw new LadleException("it is cut short, or is not Parquet");
      }
      in.seek(offset);
      return new Ending(Util.readFileMetaData(new BufferedInputStream(in, BUFFER_SIZE)), offset);
    }
  }

  @Override
  public void join(List<InputFile> files, OutputStream out) throws IOException {
    List<RowGroup> groups = new ArrayList<>();
    byte[] buffer = new byte[BUFFER_SIZE];
    long rows = 0;
    long shift = 0;
    out.write(MAGIC);
    for (InputFile file : files) {
      Ending ending = ending(file);
      for (RowGroup group : ending.meta().getRow_groups()) {
        groups.add(new FrozenRowGroup(shifted(group, shift)));
        rows += group.getNum_rows();
      }
      long length = ending.offset() - MAGIC.length;
      try (SeekableStream in = file.open()) {
        in.seek(MAGIC.length);
        if (IOUtils.copyLarge(in, out, 0, length, buffer) != length) {
          throw new EOFException(file.name() + " ends before its footer");
        }
      }
      shift += length;
    }
    FileMetaData meta = ending(files.get(0)).meta().setNum_rows(rows).setRow_groups(groups);
    CountingOutputStream footer =
        new CountingOutputStream(new BufferedOutputStream(out, BUFFER_SIZE));
    Util.writeFileMetaData(meta, footer);
    byte[] length = new byte[Integer.BYTES];
    Bytes.setInt(length, 0, Math.toIntExact(footer.getCount()));
    footer.write(length);
    footer.write(MAGIC);
    footer.flush();
  }

  /** These are all the offsets that {@link ParquetWriter} writes. */
  private static RowGroup shifted(RowGroup group, long by) {
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData meta = chunk.getMeta_data();
      meta.setData_page_offset(meta.getData_page_offset() + by);
      if (meta.isSetDictionary_page_offset()) {
        meta.setDictionary_page_offset(meta.getDictionary_page_offset() + by);
      }
      if (chunk.getFile_offset() > 0) {
        chunk.setFile_offset(chunk.getFile_offset() + by);
      }
    }
    return group.isSetFile_offset() ? group.setFile_offset(group.getFile_offset() + by) : group;
  }
}
