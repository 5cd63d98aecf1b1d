package io.ladle.internal.format.orc;

import io.ladle.api.LadleException;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.InputFile;
import io.ladle.internal.format.binary.Damage;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** Copies the files' stripes as they are, and writes one footer with their statistics. */
final class OrcJoiner implements FileJoiner {
  /** No stripe is encoded here, so this bounds nothing. */
  private static final long BUDGET = 1 << 20;

  /** What files must share for their stripes to be read under one footer. */
  private record Layout(
      TypeDescription root, CompressionKind codec, int stride, boolean proleptic, String schema) {}

  private record Footer(Layout layout, int blockSize) {}

  @Override
  public void checkStored(InputFile stored, InputFile model) throws IOException {
    if (!footer(stored).layout().equals(footer(model).layout())) {
      throw new LadleException(
          "Ladle did not write it with this job's columns, types and compression");
    }
  }

  private static Footer footer(InputFile file) throws IOException {
    try (MarkedStream in = new MarkedStream(file)) {
      Reader reader = Damage.guard("ORC", () -> OrcInput.open(in));
      Layout layout =
          new Layout(
              reader.getSchema(),
              reader.getCompressionKind(),
              reader.getRowIndexStride(),
              reader.writerUsedProlepticGregorian(),
              Objects.requireNonNullElse(OrcInput.storedSchema(reader), ""));
      return new Footer(layout, reader.getCompressionSize());
    }
  }

  @Override
  public void join(List<InputFile> files, OutputStream out) throws IOException {
    int blockSize = 0;
    for (InputFile file : files) {
      blockSize = Math.max(blockSize, footer(file).blockSize());
    }
    Layout layout = footer(files.get(0)).layout();
    OrcFile.WriterOptions options =
        OrcOutput.options(layout.root(), layout.codec(), BUDGET)
            .bufferSize(blockSize)
            .enforceBufferSize();
    Writer writer =
        OrcOutput.start(options, new StripeWriter(new BufferedOutputStream(out), options));
    writer.addUserMetadata(StoredSchema.KEY, StandardCharsets.UTF_8.encode(layout.schema()));
    for (InputFile file : files) {
      append(file, writer);
    }
    writer.close();
  }

  private static void append(InputFile file, Writer writer) throws IOException {
    try (MarkedStream in = new MarkedStream(file)) {
      Reader reader = Damage.guard("ORC", () -> OrcInput.open(in));
      Iterator<StripeStatistics> statistics =
          Damage.guard("ORC", reader::getStripeStatistics).iterator();
      for (StripeInformation stripe : reader.getStripes()) {
        byte[] bytes = new byte[Math.toIntExact(stripe.getLength())];
        in.readAt(stripe.getOffset(), bytes, 0, bytes.length);
        writer.appendStripe(
            bytes, 0, bytes.length, stripe, new StripeStatistics[] {statistics.next()});
      }
    }
  }
}
