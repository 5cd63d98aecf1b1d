package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionStore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One kind of thing that the sink writes. Each call is that of {@link FileSink} with its name. */
interface SinkTarget {
  /** Why the job may not write to whatever is there now. */
  Optional<String> refusal() throws IOException;

  boolean needsOneTask();

  PositionStore positions() throws IOException;

  /**
   * The keys of a source that reads it.
   *
   * @param readable takes away the keys that only a sink has
   */
  Options readBack(Options given, UnaryOperator<Options> readable);

  List<URI> outputs();

  List<Column> expected() throws IOException;

  /** The columns that it has now, if it says. */
  default List<Column> former() throws IOException {
    return List.of();
  }

  /** The columns of a stored file, if it states their types. */
  static List<Column> columnsOf(Format format, InputFile file) throws IOException {
    if (format.magic().isEmpty()) {
      return List.of();
    }
    try {
      return format.schema(file, Options.of(Map.of()), List.of()).columns();
    } catch (LadleException unreadable) {
      // An overwrite may replace it all the same, and an append refuses it later.
      return List.of();
    }
  }

  SinkPlan<FileWritePlan> plan(Schema input, PlanContext context) throws IOException;

  boolean replacesRows(FileWritePlan plan, Context context) throws IOException;

  BatchWriter<FileSink.Receipt> write(FileWritePlan plan, Schema schema, TaskContext context)
      throws IOException;

  Committer committer();
}
