package io.ladle.internal.format.orc;

import io.ladle.api.LadleException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/**
 * Puts the library's stripes on a stream, each under a time zone in which its timestamps are exact.
 *
 * <p>ORC rounds seconds towards 1970-01-01 in the writer's zone, and keeps the fraction apart. So a
 * time in the second before then has no sign, and is read a second late. Each stripe names its
 * zone, and readers keep the wall clock. A stripe that has such a time in UTC gets a zone some
 * hours to the east, where that second lies elsewhere.
 */
final class StripeWriter extends PhysicalFsWriter {
  private static final long HOUR = 3_600_000;
  private static final long SECOND = 1000;
  private static final int EASTMOST = 14;

  private record Cell(TimestampColumnVector vector, int row) {
    long millis() {
      return vector.time[row];
    }

    boolean isLostAt(int hours) {
      return millis() >= hours * HOUR - SECOND && millis() < hours * HOUR;
    }
  }

  private final List<Cell> near = new ArrayList<>();
  private int hours;
  private boolean moved;

  /** A writer that flushes the stream at the end, and leaves it open. */
  StripeWriter(OutputStream out, OrcFile.WriterOptions options) throws IOException {
    super(
        new FSDataOutputStream(out, null) {
          @Override
          public void close() throws IOException {
            flush();
          }
        },
        options,
        new WriterEncryptionVariant[0]);
  }

  /** Takes note of a TIMESTAMP in the next batch. */
  void note(TimestampColumnVector vector, int row) {
    long millis = vector.time[row];
    if (millis > -SECOND && millis < EASTMOST * HOUR && millis % SECOND != 0) {
      near.add(new Cell(vector, row));
    }
  }

  /** Fits the next batch and the stripe's zone to each other, if need be in a new stripe. */
  void prepare(WriterImpl writer) throws IOException {
    if (near.isEmpty()) {
      return;
    }
    if (!loseNone(hours)) {
      OrcOutput.endStripe(writer);
      hours =
          IntStream.rangeClosed(0, EASTMOST)
              .filter(this::loseNone)
              .findFirst()
              .orElseThrow(
                  () ->
                      new LadleException(
                          "ORC cannot hold timestamps in the last second of every hour from"
                              + " 1969-12-31 23:00 to 1970-01-01 14:00; write Parquet"));
      moved = true;
    }
    for (Cell cell : near) {
      if (cell.millis() < hours * HOUR) {
        cell.vector().time[cell.row()] += SECOND;
      }
    }
    near.clear();
  }

  private boolean loseNone(int east) {
    return near.stream().noneMatch(cell -> cell.isLostAt(east));
  }

  @Override
  public void finalizeStripe(
      OrcProto.StripeFooter.Builder footer, OrcProto.StripeInformation.Builder entry)
      throws IOException {
    if (hours > 0) {
      // The signs of these names are the other way round.
      footer.setWriterTimezone("Etc/GMT-" + hours);
      hours = 0;
    }
    super.finalizeStripe(footer, entry);
  }

  @Override
  public void writeIndex(StreamName name, OrcProto.RowIndex.Builder index) throws IOException {
    if (moved) {
      index.getEntryBuilderList().forEach(entry -> widen(entry.getStatisticsBuilder()));
    }
    super.writeIndex(name, index);
  }

  @Override
  public void writeStatistics(StreamName name, OrcProto.ColumnStatistics.Builder statistics) {
    if (moved) {
      widen(statistics);
    }
    super.writeStatistics(name, statistics);
  }

  /** The library's reader parses each name, and would cut one at a backtick. */
  @Override
  public void writeFileFooter(OrcProto.Footer.Builder footer) throws IOException {
    for (OrcProto.Type.Builder type : footer.getTypesBuilderList()) {
      for (int i = 0; i < type.getFieldNamesCount(); i++) {
        String name = type.getFieldNames(i);
        type.setFieldNames(i, name.contains("`") ? "`" + name.replace("`", "``") + "`" : name);
      }
    }
    super.writeFileFooter(footer);
  }

  /** The library saw the rounded times a second late, and no reader may skip them for that. */
  private static void widen(OrcProto.ColumnStatistics.Builder statistics) {
    OrcProto.TimestampStatistics times = statistics.getTimestampStatistics();
    long least = times.getMinimumUtc();
    if (times.hasMinimumUtc() && least >= 0 && least < EASTMOST * HOUR) {
      statistics.getTimestampStatisticsBuilder().setMinimumUtc(least - SECOND);
    }
  }
}
