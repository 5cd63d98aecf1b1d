package io.ladle.internal.iceberg.sink;

import com.google.common.collect.Iterables;
import io.ladle.api.LadleException;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.data.RowFilter;
import io.ladle.internal.iceberg.data.RowTest;
import io.ladle.internal.iceberg.data.TableFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PartitionSet;
import org.apache.iceberg.util.SnapshotUtil;

/** Picks the stored rows that a run replaces whatever their keys: all, partitions or a range. */
record Overwriting(Draft table, WritePlan plan, RowDeletes deletes, TableFiles files) {

  void remove(List<DataFile> added, Optional<String> where) throws IOException {
    PartitionSet filled = PartitionSet.create(table.current().specsById());
    added.forEach(file -> filled.add(file.specId(), file.partition()));
    switch (plan.replaced()) {
      case NOTHING_THERE -> {
        if (table.hasRows()) {
          throw new LadleException(Publisher.hasRows(name()));
        }
      }
      case ALL -> removeFiles(file -> true);
      case PRESUMED_ALL -> removeFiles(file -> mustBeIn(filled, file));
      case PARTITIONS -> removeFiles(file -> !added.isEmpty() && isIn(filled, file));
      case WHERE -> removeRows(new RowFilter(where.orElseThrow(), plan.fields(plan.columns())));
      default -> {}
    }
  }

  private boolean isIn(PartitionSet filled, DataFile file) {
    if (!plan.tableSpec().compatibleWith(table.current().spec(file.specId()))) {
      throw new LadleException(
          name()
              + " has files from before its partitions changed, which may hold rows of any of them."
              + " Rewrite its data files, or set \"replace\" to {\"where\": CONDITION} or to \"all\"");
    }
    return filled.contains(file.specId(), file.partition());
  }

  private boolean mustBeIn(PartitionSet filled, DataFile file) {
    if (filled.contains(file.specId(), file.partition()) || isIn(filled, file)) {
      return true;
    }
    throw new LadleException(
        ("overwrite would delete the partition %s of %s, and the source is not a whole table; set the"
                + " sink's \"replace\" to \"partitions\" to replace only those that get rows, or to"
                + " \"all\" to delete the others")
            .formatted(
                table.current().spec(file.specId()).partitionToPath(file.partition()), name()));
  }

  private void removeFiles(Predicate<DataFile> goes) throws IOException {
    refuseRivals(goes);
    deletes.stored(List.of(), goes).forEach(RowDeletes.Target::deleteAll);
  }

  private void removeRows(RowFilter filter) throws IOException {
    refuseRivals(filter::mayHoldIn);
    RowTest matches = filter.on(filter.fields());
    for (RowDeletes.Target target : deletes.stored(filter.fields(), filter::mayHoldIn)) {
      files.scan(
          deletes.rowsOf(target),
          filter.fields(),
          (batch, row) -> {
            if (matches.passes(batch, row)) {
              target.delete(batch.position(row) - 1);
            }
          });
    }
  }

  /** Rows that came after the run was planned are not what its user meant to replace. */
  private void refuseRivals(Predicate<DataFile> inScope) {
    WritePlan.Base base = plan.base();
    Table now = table.table();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(now)) {
      if (base != null && snapshot.snapshotId() == base.snapshot()) {
        return;
      }
      if (!DataOperations.REPLACE.equals(snapshot.operation())
          && Iterables.any(
              SnapshotChanges.builderFor(now).snapshot(snapshot).build().addedDataFiles(),
              inScope::test)) {
        throw new LadleException(
            ("another writer has meanwhile added rows to %s that this run would replace, so it"
                    + " published nothing; to replace them too, run the job again")
                .formatted(name()));
      }
    }
  }

  private String name() {
    return table.table().name();
  }
}
