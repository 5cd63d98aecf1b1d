package io.ladle.internal.file.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.ForwardingTaskContext;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.StoredFile;
import io.ladle.internal.file.source.FileReadPlan.Piece;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads one task's pieces in turn. A row's position holds its piece above the format's own. */
final class ShareReader implements BatchReader {

  private static final int POSITION_BITS = 44;

  static final int MOST_PIECES = 1 << (Long.SIZE - 1 - POSITION_BITS);

  /** What is the same for all pieces of a job. */
  record Job(Configuration configuration, Format format, Options options, FileReadPlan plan) {

    Options optionsOf(Piece piece) {
      return plan.origins().get(piece.origin()).options(options);
    }
  }

  private final Job job;
  private final Schema schema;
  private final List<Piece> pieces;
  private final TaskContext task;
  private int index = -1;
  private @Nullable BatchReader reader;
  private @Nullable Fitter fitter;
  private @Nullable Batch batch;
  private @Nullable LadleException refusal;

  ShareReader(Job job, Schema schema, List<Piece> pieces, TaskContext task) {
    this.job = job;
    this.schema = schema;
    this.pieces = pieces;
    this.task = task;
  }

  /** Words the positions that a reader of these pieces gives. */
  static Locator locator(Job job, List<Piece> pieces) {
    Map<Integer, Locator> locators = new HashMap<>();
    return position -> {
      int index = (int) (position >>> POSITION_BITS);
      Piece piece = pieces.get(index);
      Locator locator =
          locators.computeIfAbsent(
              index,
              key -> job.format().locator(piece.range(job.configuration()), job.optionsOf(piece)));
      long own = position & ((1L << POSITION_BITS) - 1);
      return piece.shown() + ", " + StoredFile.naming(piece.shown(), () -> locator.locate(own));
    };
  }

  @Override
  public @Nullable Batch next() throws IOException {
    while (reader != null || index + 1 < pieces.size()) {
      index += reader == null ? 1 : 0;
      Batch rows;
      try {
        rows =
            StoredFile.naming(pieces.get(index).shown(), () -> Optional.ofNullable(read()))
                .orElse(null);
      } catch (LadleException e) {
        throw Objects.requireNonNullElse(refusal, e);
      }
      if (rows == null) {
        close();
      } else if (rows.size() > 0) {
        for (int row = 0; index > 0 && row < rows.size(); row++) {
          rows.setPosition(row, place(rows.position(row)));
        }
        return rows;
      }
    }
    return null;
  }

  private long place(long position) {
    return (long) index << POSITION_BITS | position;
  }

  private @Nullable Batch read() throws IOException {
    Piece piece = pieces.get(index);
    if (reader == null) {
      reader =
          job.format()
              .read(
                  piece.range(job.configuration()),
                  job.plan().origins().get(piece.origin()).schema(),
                  job.optionsOf(piece),
                  job.options().get(FileSourceKeys.MAX_VALUE_SIZE),
                  new PieceContext(task));
    }
    if (fitter == null || !fitter.hasMore()) {
      batch = reader.next();
    }
    if (batch == null) {
      return null;
    }
    if (fitter == null) {
      boolean chosen = job.options().has(ReadKeys.COLUMNS);
      Map<String, String> constants = new HashMap<>(piece.partition());
      FileReadPlan.Origin origin = job.plan().origins().get(piece.origin());
      origin.absent().forEach(name -> constants.put(name, Partitions.NULL));
      constants.putAll(AddedColumns.values(job.options(), job.plan(), piece));
      Predicate<String> leftOut =
          name -> chosen || (!origin.described() && origin.schema().names().contains(name));
      fitter = new Fitter(batch.schema(), constants, schema, leftOut);
    }
    return fitter.fit(batch, this::reject);
  }

  private void reject(BadRow row) throws IOException {
    try {
      task.reject(row.at(place(row.position())));
    } catch (LadleException e) {
      // It names the file already.
      refusal = e;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    BatchReader open = reader;
    reader = null;
    fitter = null;
    if (open != null) {
      open.close();
    }
  }

  /** The task, as the format sees it. */
  private final class PieceContext extends ForwardingTaskContext {

    PieceContext(TaskContext task) {
      super(task);
    }

    @Override
    public void reject(BadRow row) throws IOException {
      ShareReader.this.reject(row);
    }
  }
}
