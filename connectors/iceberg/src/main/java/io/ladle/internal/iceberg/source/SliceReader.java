package io.ladle.internal.iceberg.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.ForwardingTaskContext;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.TableStorage;
import io.ladle.internal.iceberg.data.RowFilter;
import io.ladle.internal.iceberg.data.TableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's slices in turn. A row's position is its slice's number, and its own in its file.
 */
final class SliceReader implements BatchReader {
  private static final int ROW_BITS = 40;

  private final TableFiles files;
  private final TableStorage storage;
  private final List<IcebergSource.Slice> slices;
  private final List<NestedField> fields;
  private final @Nullable RowFilter filter;
  private final TaskContext context;
  private @Nullable BatchReader open;
  private int number;

  /** A reader that owns the storage. */
  SliceReader(
      TableFiles files,
      TableStorage storage,
      List<IcebergSource.Slice> slices,
      List<NestedField> fields,
      @Nullable RowFilter filter,
      TaskContext task) {
    this.files = files;
    this.storage = storage;
    this.slices = slices;
    this.fields = fields;
    this.filter = filter;
    context =
        new ForwardingTaskContext(task) {
          @Override
          public void reject(BadRow row) throws IOException {
            super.reject(row.at(place(row.position())));
          }
        };
  }

  static String locate(List<IcebergSource.Slice> slices, long position) {
    return slices.get((int) (position >>> ROW_BITS)).file().path()
        + ", row "
        + (position & ((1L << ROW_BITS) - 1));
  }

  private long place(long row) {
    return (long) number << ROW_BITS | row;
  }

  @Override
  public @Nullable Batch next() throws IOException {
    for (; number < slices.size(); number++) {
      Batch batch = nextOf(slices.get(number));
      if (batch != null) {
        for (int row = 0; row < batch.size(); row++) {
          batch.setPosition(row, place(batch.position(row)));
        }
        return batch;
      }
      endSlice();
    }
    return null;
  }

  private @Nullable Batch nextOf(IcebergSource.Slice slice) throws IOException {
    try {
      if (open == null) {
        open = files.read(slice.file(), slice.start(), slice.end(), fields, filter, context);
      }
      return open.next();
    } catch (NotFoundException gone) {
      throw new LadleException(
          gone.getMessage() + "; if the snapshot has expired meanwhile, run the job again", gone);
    } catch (UncheckedIOException e) {
      throw new IOException(Catalogs.describe(e), e);
    } catch (LadleException e) {
      String path = slice.file().path();
      String said = String.valueOf(e.getMessage());
      throw said.contains(path) ? e : new LadleException(path + ": " + said, e);
    }
  }

  private void endSlice() throws IOException {
    BatchReader ended = open;
    open = null;
    if (ended != null) {
      ended.close();
    }
  }

  @Override
  public void close() throws IOException {
    try (storage) {
      endSlice();
    }
  }
}
