package io.ladle.internal.format.orc;

import com.google.common.base.Ascii;
import io.ladle.api.LadleException;
import io.ladle.api.format.InputFile;
import io.ladle.internal.format.binary.Damage;
import io.ladle.internal.format.binary.HadoopInput;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.StoredSchema;
import io.ladle.internal.format.orc.OrcFormat.Timestamps;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.protobuf.InvalidProtocolBufferException;
import org.apache.orc.util.StreamWrapperFileSystem;
import org.jspecify.annotations.Nullable;

/** Opens a file with the library's reader, unless its rows would not be the table's. */
final class OrcInput {
  private static final Path NAME = new Path("input");
  private static final List<String> TRANSACTIONAL =
      List.of("operation", "originaltransaction", "bucket", "rowid", "currenttransaction", "row");

  private OrcInput() {}

  /** A reader that gives days as they are stored, and times on the writer's wall clock. */
  static Reader open(MarkedStream in) throws IOException {
    OrcProto.PostScript end = postScript(in);
    if (end.getCompression() == OrcProto.CompressionKind.BROTLI) {
      throw new LadleException(
          "it is ORC compressed with Brotli, which Ladle does not read; write it with another codec");
    }
    Configuration settings = new Configuration(false);
    FSDataInputStream stream = new FSDataInputStream(new HadoopInput(in));
    OrcFile.ReaderOptions options =
        OrcFile.readerOptions(settings)
            .filesystem(new StreamWrapperFileSystem(stream, NAME, in.length(), settings))
            .setKeyProvider(new InMemoryKeystore())
            .useUTCTimestamp(true);
    Reader reader = OrcFile.createReader(NAME, options);
    // The library's own conversion drops the era.
    options.convertToProlepticGregorian(reader.writerUsedProlepticGregorian());
    check(reader, in.length());
    return reader;
  }

  /** Whether days before 1582 are Gregorian. Unless a file says, only Java's library has others. */
  static boolean isProleptic(Reader reader) {
    OrcProto.Footer footer = reader.getFileTail().getFooter();
    return footer.hasCalendar()
        ? reader.writerUsedProlepticGregorian()
        : footer.getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId();
  }

  static @Nullable String storedSchema(Reader reader) {
    return reader.hasMetadataValue(StoredSchema.KEY)
        ? StandardCharsets.UTF_8.decode(reader.getMetadataValue(StoredSchema.KEY)).toString()
        : null;
  }

  /** How a file holds timestamps and instants, if it has any that show it. */
  static Optional<Timestamps> timestamps(InputFile file) throws IOException {
    try (MarkedStream in = new MarkedStream(file)) {
      return Damage.guard("ORC", () -> OrcTypes.shownBy(open(in).getSchema()));
    }
  }

  private static OrcProto.PostScript postScript(MarkedStream in) throws IOException {
    byte[] magic = new byte[OrcFile.MAGIC.length()];
    in.readAt(0, magic, 0, magic.length);
    if (!new String(magic, StandardCharsets.ISO_8859_1).equals(OrcFile.MAGIC)) {
      throw new IOException("it does not start with " + OrcFile.MAGIC);
    }
    in.seek(in.length() - 1);
    byte[] end = new byte[Math.max(0, in.read())];
    in.readAt(in.length() - 1 - end.length, end, 0, end.length);
    try {
      return OrcProto.PostScript.parseFrom(end);
    } catch (InvalidProtocolBufferException e) {
      throw new IOException("its end is missing");
    }
  }

  private static void check(Reader reader, long length) throws IOException {
    if (reader.getFileTail().getFooter().hasEncryption()) {
      throw new LadleException(
          "it has encrypted columns, of which Ladle would get only masks; copy it without encryption");
    }
    TypeDescription root = reader.getSchema();
    if (root.getCategory() == TypeDescription.Category.STRUCT
        && TRANSACTIONAL.equals(root.getFieldNames().stream().map(Ascii::toLowerCase).toList())) {
      throw new LadleException(
          "it is part of a transactional (ACID) table of Hive's, and holds changes to rows; in Hive,"
              + " copy the table with CREATE EXTERNAL TABLE ... AS SELECT, and read the copy");
    }
    long rows = 0;
    long end = 0;
    for (StripeInformation stripe : reader.getStripes()) {
      if (stripe.getOffset() < end || stripe.getOffset() > length - stripe.getLength()) {
        throw new IOException("a stripe is out of place");
      }
      end = stripe.getOffset() + stripe.getLength();
      rows += stripe.getNumberOfRows();
    }
    if (rows != reader.getNumberOfRows()) {
      throw new IOException("its stripes do not have the rows that its footer counts");
    }
  }
}
