package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Lets rows go from a source to the bulk loader unparsed. A writer that must name the encoding
 * before it has seen its table takes such rows in any case, and has them decoded if they cannot
 * pass.
 */
final class Passage {
  private Passage() {}

  /** A row that is set aside needs its values, and so may one that the source refuses. */
  static Optional<RowEncoding> encoding(Link link, Schema schema, TaskContext context) {
    return context.allowsRejects()
        ? Optional.empty()
        : link.loading().bulkLoader().flatMap(loader -> loader.encoding(schema));
  }

  /** Whether the input's columns are the table's, in their types and their order. */
  static boolean fits(BatchConverter converter, StagingLayout layout) {
    return converter.passesAll()
        && layout.sources().equals(IntStream.range(0, layout.schema().size()).boxed().toList());
  }

  static void decode(Link link, Batch batch) {
    if (batch.encoded() != null) {
      link.loading().bulkLoader().orElseThrow().decode(batch);
    }
  }
}
