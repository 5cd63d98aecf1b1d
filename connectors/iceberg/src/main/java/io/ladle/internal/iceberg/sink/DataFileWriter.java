package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.Batch;
import io.ladle.internal.iceberg.data.ParquetOutput;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Writes one attempt's data files, one at a time, each up to the table's target size. */
final class DataFileWriter implements Closeable {
  private final ParquetOutput.Maker files;
  private final String name;
  private final List<NestedField> fields;
  private final MetricsConfig metrics;
  private final long targetSize;
  private List<WrittenFile> written = new ArrayList<>();
  private @Nullable ParquetOutput out;
  private int count;

  /** A writer of files whose paths start with a name. */
  DataFileWriter(ParquetOutput.Maker files, String name, WritePlan plan) {
    this.files = files;
    this.name = name;
    fields = plan.fields(plan.columns());
    metrics = MetricsConfig.from(plan.properties(), plan.tableSchema(), SortOrder.unsorted());
    targetSize =
        PropertyUtil.propertyAsLong(
            plan.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  void write(Batch batch) throws IOException {
    if (out == null) {
      out = files.open(name + "-" + count++ + ".parquet", fields);
    }
    out.write(batch);
    if (out.size() >= targetSize) {
      endFile();
    }
  }

  /** The files since the last call. */
  List<WrittenFile> take() throws IOException {
    endFile();
    List<WrittenFile> taken = written;
    written = new ArrayList<>();
    return taken;
  }

  private void endFile() throws IOException {
    if (out != null) {
      written.add(out.finish(metrics::columnMode));
      out = null;
    }
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
