package io.ladle.internal.jdbc.sink;

import io.ladle.api.TransientException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Starts this process's attempts at {@linkplain HiddenTable hidden tables}, and remembers the tasks
 * that went as far as their commit, with their keys.
 */
final class HiddenWriters {
  private final Map<String, Map<Integer, Optional<KeySpool>>> runs = new HashMap<>();

  BatchWriter<LoadReceipt> open(
      JdbcDatabase database, Options options, LoadPlan plan, Schema schema, TaskContext context)
      throws IOException {
    if (hasCommitted(context)) {
      context.limitRetry(Retry.RUN);
      throw new TransientException(
          "cannot load %s: task %s failed after it had committed its rows"
              .formatted(plan.table(), context.task()),
          null);
    }
    return TableWriter.open(
        database,
        options,
        plan,
        schema,
        context,
        link -> {
          HiddenTable hidden = HiddenTable.of(link, plan, context.runId());
          StagingLayout layout = hidden.layout();
          // Many tables come from a database, where a row has no place to tell.
          List<String> key =
              options.get(JdbcSinkKeys.ONE_OF_MANY) ? List.of() : hidden.deferredKey();
          return new TableWriter.Route(
              layout,
              layout.load(),
              Optional.of(
                  loader ->
                      new HiddenTransaction(
                          link,
                          loader,
                          context,
                          this,
                          key.isEmpty()
                              ? Optional.empty()
                              : Optional.of(new KeySpool(layout, key)))));
        });
  }

  synchronized void committing(TaskContext task, Optional<KeySpool> keys) {
    runs.computeIfAbsent(task.runId(), id -> new HashMap<>()).put(task.task(), keys);
  }

  synchronized boolean hasCommitted(TaskContext task) {
    return runs.getOrDefault(task.runId(), Map.of()).containsKey(task.task());
  }

  synchronized SortedMap<Integer, KeySpool> keys(Context run) {
    SortedMap<Integer, KeySpool> kept = new TreeMap<>();
    runs.getOrDefault(run.runId(), Map.of())
        .forEach((task, keys) -> keys.ifPresent(spool -> kept.put(task, spool)));
    return kept;
  }

  synchronized void forget(Context run) {
    keys(run).values().forEach(KeySpool::close);
    runs.remove(run.runId());
  }
}
