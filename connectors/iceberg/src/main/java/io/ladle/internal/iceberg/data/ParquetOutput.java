package io.ladle.internal.iceberg.data;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.iceberg.catalog.TableStorage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.types.Types.NestedField;

/** One new file, written by Ladle's Parquet format with a table's field ids. */
public final class ParquetOutput implements Closeable {
  private final TableStorage storage;
  private final String path;
  private final List<NestedField> fields;
  private final PositionOutputStream out;
  private final FormatWriter writer;

  /**
   * What the files of one run have in common.
   *
   * @param keys those of the format
   * @param sync whether a file must be on the disk when it is finished
   */
  public record Maker(
      Installed installed, TableStorage storage, Options keys, boolean sync, TaskContext context) {

    /** Starts a file, for batches of some columns. */
    public ParquetOutput open(String path, List<NestedField> fields) throws IOException {
      return new ParquetOutput(this, path, fields);
    }

    /** For small files that are written beside others, and hold little memory. */
    public Maker small() {
      return new Maker(installed, storage, keys.with("rowGroupSize", "4MB"), sync, context);
    }
  }

  private ParquetOutput(Maker maker, String path, List<NestedField> fields) throws IOException {
    this.path = path;
    this.fields = fields;
    storage = maker.storage();
    List<String> ids =
        IcebergTypes.flatten(fields).map(field -> String.valueOf(field.fieldId())).toList();
    Options keys = maker.keys().with("logicalTypes", "all").with("fieldIds", ids);
    out = storage.create(path, maker.sync());
    try {
      writer =
          format(maker.installed()).write(IcebergTypes.schema(fields), keys, out, maker.context());
    } catch (IOException | RuntimeException e) {
      out.close();
      throw e;
    }
  }

  static Format format(Installed installed) {
    return installed.named(Format.class, "parquet").orElseThrow();
  }

  public void write(Batch batch) throws IOException {
    writer.write(batch);
  }

  /** The bytes of the row groups that have ended. */
  public long size() throws IOException {
    return out.getPos();
  }

  /**
   * Ends the file.
   *
   * @param modes how much the table wants to know of a field, by its id
   */
  public WrittenFile finish(IntFunction<MetricsModes.MetricsMode> modes) throws IOException {
    writer.finish();
    long bytes = out.getPos();
    close();
    return FooterMetrics.describe(storage.newInputFile(path, bytes), fields, modes);
  }

  @Override
  public void close() throws IOException {
    try (out) {
      writer.close();
    }
  }
}
