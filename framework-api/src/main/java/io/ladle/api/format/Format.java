package io.ladle.api.format;

import io.ladle.api.Pluggable;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A file format. Its keys stand beside the file connector's own in a job. */
public interface Format extends Pluggable {
  /** The keys that it takes in a sink, {@code compression} among them. */
  List<Option<?>> writeOptions();

  /** Reports the faults in a sink's keys that no single declaration can show. */
  default void checkWrite(Options options, Problems problems) {}

  /** How the names of files written with these options end, such as {@code .csv.gz}. */
  String suffix(Options options);

  /** Starts a file. The caller owns the stream, and closes it after the writer. */
  FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException;
}
