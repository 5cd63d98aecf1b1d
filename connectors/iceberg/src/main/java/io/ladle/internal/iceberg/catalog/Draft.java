package io.ladle.internal.iceberg.catalog;

import io.ladle.api.LadleException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, which Iceberg's operations change in memory. {@link #send} commits them
 * all at once, and only on that version: the library's own retries would skip Ladle's checks.
 */
public final class Draft implements TableOperations {
  private final String name;
  private final TableOperations stored;
  private final @Nullable TableMetadata base;
  private final List<String> written = Collections.synchronizedList(new ArrayList<>());
  private TableMetadata current;

  private Draft(
      String name, TableOperations stored, @Nullable TableMetadata base, TableMetadata current) {
    if (current.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new LadleException(name + " is encrypted, which Ladle neither reads nor writes");
    }
    this.name = name;
    this.stored = stored;
    this.base = base;
    this.current = current;
  }

  static Draft of(String name, TableOperations stored) {
    TableMetadata base = stored.current();
    return new Draft(name, stored, base, base);
  }

  static Draft ofNew(String name, BaseTransaction creation) {
    return new Draft(name, creation.underlyingOps(), null, creation.currentMetadata());
  }

  /** The table, with the changes so far. */
  public Table table() {
    return new BaseTable(this, name, report -> {});
  }

  public boolean isNew() {
    return base == null;
  }

  /** Whether both began with one version of a stored table. */
  public boolean hasBaseOf(Draft other) {
    return base != null
        && other.base != null
        && base.lastUpdatedMillis() == other.base.lastUpdatedMillis()
        && Objects.equals(base.metadataFileLocation(), other.base.metadataFileLocation());
  }

  /** Whether any data file is live. */
  public boolean hasRows() {
    Snapshot now = current.currentSnapshot();
    return now != null
        && (now.summary() == null
            || !"0".equals(now.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)));
  }

  public void change(UnaryOperator<TableMetadata> change) {
    current = change.apply(current);
  }

  /** Has the catalog swap the version that this began with for the changed one. */
  public void send() {
    stored.commit(base, current);
  }

  /** Removes the manifests of changes that are known not to have been committed. */
  public void discard() {
    written.forEach(io()::deleteFile);
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata before, TableMetadata after) {
    current = after;
  }

  @Override
  public FileIO io() {
    return stored.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    String location = stored.temp(current).metadataFileLocation(fileName);
    written.add(location);
    return location;
  }

  @Override
  public LocationProvider locationProvider() {
    return stored.temp(current).locationProvider();
  }
}
