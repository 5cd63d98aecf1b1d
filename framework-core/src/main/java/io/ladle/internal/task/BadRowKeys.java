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
import io.ladle.internal.plan.StoredKeys;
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
 * The keys of one attempt's bad rows, which a mirror of all rows would otherwise take for deleted.
 * A sink that spares their stored rows is given them. For any other they go into the receipt, so
 * that publishing can see whether the target has them.
 */
final class BadRowKeys {
  /** The most that a receipt lists. */
  private static final int MOST_LISTED = 10_000;

  private record Key(long position, Map<String, String> texts) {}

  /** For each column of the key: its name, and the one that it has in the source. */
  private final Map<String, Set<String>> names = new LinkedHashMap<>();

  private final Schema shaped;
  private final Schema sinkSchema;
  private final boolean spared;
  private List<Key> waiting = new ArrayList<>();
  private long traced;

  private BadRowKeys(Run run, TransformChain transforms, List<String> key, boolean spared) {
    this.spared = spared;
    shaped = transforms.schema();
    sinkSchema = run.plan().sinkSchema();
    for (String source : run.plan().sourceSchema().names()) {
      transforms
          .lineage()
          .intact(source)
          .filter(key::contains)
          .ifPresent(column -> names.put(column, new HashSet<>(List.of(column, source))));
    }
  }

  /** Those of a run, if it is a mirror's and no transform changes the key's values. */
  static Optional<BadRowKeys> of(Run run) throws IOException {
    if (run.plan().rejects() == null || !run.mirrors()) {
      return Optional.empty();
    }
    Optional<List<String>> sparesBy = run.sparesBy();
    List<String> key = sparesBy.orElseGet(() -> new StoredKeys(run).names());
    return Optional.of(new BadRowKeys(run, run.transforms(), key, sparesBy.isPresent()))
        .filter(keys -> !key.isEmpty() && keys.names.size() == key.size());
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
    if (spared || waiting.size() < MOST_LISTED) {
      waiting.add(new Key(row.position(), texts));
    }
  }

  private static @Nullable String unquote(String field) {
    if (field.isEmpty()) {
      return null;
    }
    return field.startsWith("\"")
        ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
        : field;
  }

  /** Writes the keys that have come since the last call, if the sink wants them. */
  void writeTo(BatchWriter<?> sink) throws IOException {
    List<Key> keys = spared ? take() : List.of();
    if (keys.isEmpty()) {
      return;
    }
    Batch batch = new Batch(shaped, Long.MAX_VALUE);
    BatchConverter converter = new BatchConverter(shaped, AbsentValues.carry(shaped, sinkSchema));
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

  /** The keys that the sink was not given, as {@link StoredKeys} spells them. */
  synchronized List<String> listed() {
    List<String> texts = new ArrayList<>();
    Batch batch = new Batch(shaped, Long.MAX_VALUE);
    for (Key key : spared ? List.<Key>of() : waiting) {
      batch.clear();
      if (append(key, batch)) {
        Map<String, String> fields = batch.fields(0);
        texts.add(String.join(",", names.keySet().stream().map(fields::get).toList()));
      }
    }
    return texts;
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
