package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/** One attempt's rows in a {@link SpooledLoad}: first gathered in a file, and later sent. */
final class SpooledRows implements Closeable {
  private final Schema schema;
  private final Load asGiven;
  private final long mark;
  private final Spool spool;

  SpooledRows(TableName table, Schema schema, long mark) throws IOException {
    this.schema = schema;
    this.mark = mark;
    // A target that is yet to be made has no fields, so the rows wait in the types that they have.
    asGiven =
        new Load(
            table, false, schema.columns().stream().map(SpooledRows::field).toList(), List.of());
    spool = new Spool(Long.MAX_VALUE);
  }

  private static Load.Field field(Column column) {
    SqlColumn untyped = new SqlColumn(column.name(), "", Types.OTHER, 0, 0, true);
    return new Load.Field(
        new TargetColumn(untyped, "", TargetColumn.Fill.NONE),
        ColumnBindings.standard(column.type()));
  }

  BatchWriter<LoadReceipt> writer() {
    Chunk chunk = new Chunk(asGiven, OptionalLong.empty());
    int[] all = IntStream.range(0, schema.size()).toArray();
    return new BatchWriter<>() {
      @Override
      public void write(Batch batch) throws IOException {
        chunk.add(batch, all, 0, batch.size());
        spool.add(chunk);
        chunk.clear();
      }

      @Override
      public LoadReceipt finish() {
        return new LoadReceipt(mark, spool.rows(), 0);
      }

      @Override
      public void close() {}
    };
  }

  /** Writes the rows in their order, and gives the number of those that changed nothing. */
  long send(Link link, StagingLayout layout, Sender sender, ChunkLoader.Rejects rejects)
      throws IOException, SQLException {
    BatchConverter converter = new BatchConverter(schema, layout.schema());
    Chunk fields = new Chunk(layout.load(), OptionalLong.empty());
    ChunkLoader loader =
        new ChunkLoader(
            link,
            ChunkLoader.Work::run,
            List.of(sender),
            true,
            new Chunk(layout.load(), OptionalLong.empty()),
            rejects);
    spool.replay(
        new Chunk(asGiven, OptionalLong.empty()),
        Set.of(),
        chunk -> {
          for (Batch batch : chunk.batches()) {
            Batch converted = converter.convert(batch, rejects::add);
            fields.clear();
            fields.add(converted, layout.sourceArray(), 0, converted.size());
            Optional<String> fault = loader.ready(fields).run();
            if (fault.isPresent()) {
              loader.sift(fields, fault.get());
            }
          }
        });
    return loader.skipped();
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
