package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.option.Options;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys of one task's rows, with their places in the input. A key that is built after the load
 * tells only which value is repeated, and these tell by which row. A load never fails for want of
 * them.
 */
final class KeySpool implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(KeySpool.class);

  private static final long MOST_BYTES = 256 << 20;

  private final Load keys;
  private final int[] sources;
  private final Target target;
  private @Nullable Spool spool;

  /** A spool for some of the columns of a hidden table. */
  KeySpool(StagingLayout layout, List<String> key) {
    Load load = layout.load();
    List<String> names = load.fields().stream().map(Load.Field::name).toList();
    sources = key.stream().mapToInt(names::indexOf).filter(field -> field >= 0).toArray();
    List<Load.Field> fields = new ArrayList<>();
    for (int source : sources) {
      fields.add(load.fields().get(source));
    }
    TableName trial = new TableName(load.table().schema(), load.table().name() + "_k");
    keys = new Load(trial, false, fields, List.of());
    target = layout.target();
    try {
      spool = sources.length == key.size() ? new Spool(MOST_BYTES) : null;
    } catch (IOException e) {
      LOG.debug("Cannot keep the keys", e);
    }
  }

  void add(Chunk chunk) {
    if (chunk.hasEncoded()) {
      // They come from a database, where a row has no place to tell.
      close();
    }
    try {
      if (spool != null) {
        spool.add(chunk, sources);
      }
    } catch (IOException e) {
      LOG.debug("Cannot keep the keys", e);
      close();
    }
  }

  /**
   * Loads the tasks' keys in their order, into a table that checks them, and rejects the row of the
   * first that it refuses. The transaction must not be committed.
   */
  static void search(
      Link link,
      SortedMap<Integer, KeySpool> tasks,
      Options options,
      TableName target,
      PublishContext context)
      throws IOException, SQLException {
    if (tasks.isEmpty()) {
      return;
    }
    Load keys = tasks.values().iterator().next().keys;
    List<String> definitions = new ArrayList<>();
    for (Load.Field field : keys.fields()) {
      definitions.add(link.quote(field.name()) + " " + field.column().declaration());
    }
    definitions.add("PRIMARY KEY (" + link.sql().names(keys.fields()) + ")");
    link.execute(link.sql().createTable(keys.table(), definitions));
    for (Map.Entry<Integer, KeySpool> task : tasks.entrySet()) {
      task.getValue().replay(link, options, target, task.getKey(), context);
    }
  }

  private void replay(Link link, Options options, TableName shown, int task, PublishContext context)
      throws IOException, SQLException {
    if (spool == null || !spool.isWhole()) {
      return;
    }
    Sender sender = Sender.of(link, keys, target, LoadMode.APPEND, options);
    Chunk whole = new Chunk(keys, OptionalLong.empty());
    Chunk part = new Chunk(keys, OptionalLong.empty());
    RowSearch.Rows rows =
        new RowSearch.Rows() {
          @Override
          public void write(long first, long last) throws SQLException {
            part.fill(whole, (int) first, (int) last);
            sender.send(part.batches());
          }

          @Override
          public void refuse(long row, String reason) throws IOException {
            part.fill(whole, (int) row, (int) row);
            Batch one = part.batches().get(0);
            String told = reason.replace(keys.table().name(), shown.name());
            context.reject(
                task,
                new BadRow(one.position(0), null, told, "the one with the key " + one.text(0)));
          }
        };
    spool.replay(whole, Set.of(), chunk -> new RowSearch(link).write(rows, 0, chunk.rows() - 1));
  }

  @Override
  public void close() {
    try {
      if (spool != null) {
        spool.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot close the file of keys", e);
    }
    spool = null;
  }
}
