package io.ladle.internal.task;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.merge.AbsentValues;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TransformChain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a mirror of all rows the keys of one attempt's bad rows. It would otherwise take those rows
 * for deleted.
 */
final class BadRowKeys {
  private record Key(long position, Map<String, String> texts) {}

  /** For each column of the key: its name, and the one that it has in the source. */
  private final Map<String, Set<String>> names = new LinkedHashMap<>();

  private final Schema shaped;
  private final Schema written;
  private List<Key> waiting = new ArrayList<>();
  private long traced;

  private BadRowKeys(Run run, TransformChain transforms, List<String> key) {
    shaped = transforms.schema();
    written = AbsentValues.carry(shaped, run.plan().sinkSchema());
    for (String source : run.plan().sourceSchema().names()) {
      transforms
          .lineage()
          .intact(source)
          .filter(key::contains)
          .ifPresent(column -> names.put(column, new HashSet<>(List.of(column, source))));
    }
  }

  /** Those of a run, if its sink wants them and no transform changes the key's values. */
  static Optional<BadRowKeys> of(Run run) throws IOException {
    return run.plan().rejects() == null
        ? Optional.empty()
        : run.sparesBy()
            .filter(key -> !key.isEmpty())
            .flatMap(
                key ->
                    Optional.of(new BadRowKeys(run, run.transforms(), key))
                        .filter(keys -> keys.names.size() == key.size()));
  }

  /** Takes a bad row's key, if the row shows it. */
  synchronized void add(BadRow row) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Map.Entry<String, Set<String>> column : names.entrySet()) {
      List<String> shown = column.getValue().stream().filter(row.fields()::containsKey).toList();
      if (shown.size() != 1) {
        return;
      }
      String text = unquote(row.fields().getOrDefault(shown.get(0), ""));
      if (text == null || shown.get(0).equals(row.column())) {
        // The key itself is bad, so no stored row has it.
        traced++;
        return;
      }
      texts.put(column.getKey(), text);
    }
    waiting.add(new Key(row.position(), texts));
  }

  private static @Nullable String unquote(String field) {
    if (field.isEmpty()) {
      return null;
    }
    return field.startsWith("\"")
        ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
        : field;
  }

  /** Writes the keys that have come since the last call. */
  void writeTo(BatchWriter<?> sink) throws IOException {
    List<Key> keys = take();
    if (keys.isEmpty()) {
      return;
    }
    Batch batch = new Batch(shaped, Long.MAX_VALUE);
    BatchConverter converter = new BatchConverter(shaped, written);
    long known = 0;
    for (int next = 0; next < keys.size(); batch.clear()) {
      while (next < keys.size() && !batch.isFull()) {
        known += append(keys.get(next++), batch) ? 1 : 0;
      }
      // No stored row has a key that the target cannot hold.
      Batch fitting = converter.convert(batch, unfit -> {});
      if (fitting.size() > 0) {
        sink.write(fitting);
      }
    }
    synchronized (this) {
      traced += known;
    }
  }

  private synchronized List<Key> take() {
    List<Key> keys = waiting;
    waiting = new ArrayList<>();
    return keys;
  }

  private boolean append(Key key, Batch batch) {
    int row = batch.size();
    for (int i = 0; i < shaped.size(); i++) {
      String text = key.texts().get(shaped.column(i).name());
      if (text == null) {
        batch.vector(i).setNull(row);
        continue;
      }
      try {
        TextForm.of(shaped.column(i).type()).parse(text, batch.vector(i), row);
      } catch (ValueException ofAnotherType) {
        return false;
      }
    }
    batch.setPosition(row, key.position());
    batch.markDelete(row);
    batch.endRow();
    return true;
  }

  /** The number of bad rows whose stored rows are safe. */
  synchronized long traced() {
    return traced;
  }
}
