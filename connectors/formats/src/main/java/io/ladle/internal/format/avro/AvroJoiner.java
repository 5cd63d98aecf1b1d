package io.ladle.internal.format.avro;

import io.ladle.api.LadleException;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidAvroMagicException;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Copies the files' blocks under one header. Only those in another codec are unpacked. */
record AvroJoiner(CodecFactory codec) implements FileJoiner {
  private static final int BUFFER_SIZE = 128 << 10;

  @Override
  public void checkStored(InputFile stored, InputFile model) throws IOException {
    try (SeekableStream one = stored.open();
        InputStream other = model.open()) {
      DataFileStream<Object> found = blocks(one);
      DataFileStream<Object> wanted = blocks(other);
      if (!found.getSchema().equals(wanted.getSchema())
          || !Arrays.equals(found.getMeta(StoredSchema.KEY), wanted.getMeta(StoredSchema.KEY))) {
        throw new LadleException("Ladle did not write it with this job's columns and types");
      }
      // The library takes a cut for the end. The header ends with the marker that ends each block.
      one.seek(stored.length() - DataFileConstants.SYNC_SIZE);
      String marker = new String(one.readAllBytes(), StandardCharsets.ISO_8859_1);
      one.seek(0);
      byte[] head = one.readNBytes(Math.toIntExact(model.length() + DataFileConstants.SYNC_SIZE));
      if (!new String(head, StandardCharsets.ISO_8859_1).contains(marker)) {
        throw new LadleException("it is cut short");
      }
    } catch (InvalidAvroMagicException | EOFException | AvroRuntimeException e) {
      throw new LadleException("it is cut short, or is not Avro", e);
    }
  }

  private static DataFileStream<Object> blocks(InputStream in) throws IOException {
    return new DataFileStream<>(
        new BufferedInputStream(in, BUFFER_SIZE), new GenericDatumReader<>());
  }

  @Override
  public void join(List<InputFile> files, OutputStream out) throws IOException {
    try (DataFileWriter<Object> joined = new DataFileWriter<>(new GenericDatumWriter<>())) {
      joined.setCodec(codec);
      for (int i = 0; i < files.size(); i++) {
        try (InputStream in = files.get(i).open()) {
          DataFileStream<Object> file = blocks(in);
          if (i == 0) {
            joined.setMeta(StoredSchema.KEY, file.getMeta(StoredSchema.KEY));
            AvroWriter.CALENDAR.forEach(joined::setMeta);
            joined.create(file.getSchema(), CloseShieldOutputStream.wrap(out));
          }
          joined.appendAllFrom(file, false);
        }
      }
    }
    out.flush();
  }
}
