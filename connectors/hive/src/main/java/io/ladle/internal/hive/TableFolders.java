package io.ladle.internal.hive;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.FolderPartition;
import io.ladle.api.folder.FolderSink;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.table.JointSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The {@code file} sink, whose plans and receipts pass through this plugin as JSON.
 *
 * @param <P> its plan
 * @param <R> its receipt
 */
record TableFolders<P extends Record, R extends Record>(
    FolderSink<P, R> sink, ConnectorContext services) {

  static TableFolders<?, ?> of(ConnectorContext services) {
    Sink<?, ?> found = services.installed().named(Sink.class, "file").orElseThrow();
    return new TableFolders<>((FolderSink<?, ?>) found, services);
  }

  Configuration hadoop() {
    return services.hadoop(Configuration.class);
  }

  Path qualify(String folder) throws IOException {
    Path path = new Path(folder);
    return path.getFileSystem(hadoop()).makeQualified(path);
  }

  /** The partitions of a folder that hold files. */
  List<FolderPartition> stored(Path folder) throws IOException {
    return sink.stored(Options.of(Map.of("path", folder.toString(), "single", false)));
  }

  /** The columns of a folder's manifest, or none. */
  List<Column> columns(Options keys, Context context) throws IOException {
    return sink.expected(keys.with(HiveKeys.MODE.name(), "append"), context);
  }

  List<FolderPartition> written(List<HiveSink.Receipt> receipts) throws IOException {
    return sink.written(receipts(receipts));
  }

  boolean replacesRows(HivePlan plan, Context context) throws IOException {
    return sink.replacesRows(plan.options(), plan(plan), context);
  }

  boolean takesDeletes(HivePlan plan) throws IOException {
    return sink.takesDeletes(plan.options(), plan(plan));
  }

  Lease prepare(List<JointSink.Planned<HivePlan>> tables) throws IOException {
    List<JointSink.Planned<P>> folders = new ArrayList<>();
    for (JointSink.Planned<HivePlan> table : tables) {
      folders.add(
          new JointSink.Planned<>(
              table.plan().options(), plan(table.plan()), table.context(), table.move()));
    }
    return sink.prepareAll(folders);
  }

  BatchWriter<R> write(HivePlan plan, Schema schema, TaskContext context) throws IOException {
    return sink.write(plan.options(), plan(plan), schema, context);
  }

  void publish(List<JointSink.Staged<HivePlan, HiveSink.Receipt>> tables) throws IOException {
    List<JointSink.Staged<P, R>> folders = new ArrayList<>();
    for (JointSink.Staged<HivePlan, HiveSink.Receipt> table : tables) {
      folders.add(
          new JointSink.Staged<>(
              table.plan().options(),
              plan(table.plan()),
              receipts(table.receipts()),
              table.context()));
    }
    sink.publishAll(folders);
  }

  boolean settle(HivePlan plan, Context context) throws IOException {
    return sink.settle(plan.options(), plan(plan), context);
  }

  private P plan(HivePlan plan) throws IOException {
    return services.fromJson(plan.files().plan(), sink.planType());
  }

  private List<R> receipts(List<HiveSink.Receipt> receipts) throws IOException {
    List<R> read = new ArrayList<>();
    for (HiveSink.Receipt receipt : receipts) {
      read.add(services.fromJson(receipt.files(), sink.receiptType()));
    }
    return read;
  }
}
