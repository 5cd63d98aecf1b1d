package io.ladle.internal.iceberg.catalog;

import io.ladle.api.LadleException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** The tables of a catalog. A JDBC catalog that no one has set up yet is one with no tables. */
public final class OpenCatalog implements Closeable {
  private final Optional<Catalog> catalog;
  private final TableStorage storage;

  OpenCatalog(Optional<Catalog> catalog, TableStorage storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  public TableStorage storage() {
    return storage;
  }

  /** A table as it is now. */
  public Optional<Draft> find(TableIdentifier name) {
    try {
      return catalog
          .map(open -> ((HasTableOperations) open.loadTable(name)).operations())
          .map(stored -> Draft.of(TableIds.spell(name), stored));
    } catch (NoSuchIcebergTableException other) {
      throw new LadleException(
          TableIds.spell(name) + " is a table of another kind than Iceberg's", other);
    } catch (NoSuchTableException | NoSuchNamespaceException missing) {
      return Optional.empty();
    }
  }

  /**
   * A new table, which is not there until it is sent; or nothing, if its namespace must come first.
   *
   * @param location its folder, or null for the one that the catalog chooses
   */
  public Optional<Draft> begin(
      TableIdentifier name,
      Schema schema,
      PartitionSpec spec,
      Map<String, String> properties,
      @Nullable String location) {
    return catalog
        .filter(
            open -> open instanceof FolderCatalog || namespaces().namespaceExists(name.namespace()))
        .map(
            open ->
                open.buildTable(name, schema)
                    .withPartitionSpec(spec)
                    .withProperties(properties)
                    .withLocation(location)
                    .createTransaction())
        .map(creation -> Draft.ofNew(TableIds.spell(name), (BaseTransaction) creation));
  }

  /** Returns whether it made any. */
  boolean makeNamespaceOf(TableIdentifier table) {
    return !catalog.orElseThrow().tableExists(table) && make(table.namespace().levels());
  }

  private boolean make(String[] levels) {
    if (levels.length == 0 || namespaces().namespaceExists(Namespace.of(levels))) {
      return false;
    }
    make(Arrays.copyOf(levels, levels.length - 1));
    try {
      namespaces().createNamespace(Namespace.of(levels), new HashMap<>());
      return true;
    } catch (RuntimeException refused) {
      if (namespaces().namespaceExists(Namespace.of(levels))) {
        return false;
      }
      throw refused;
    }
  }

  /** The tables of the namespaces at the top. */
  public List<TableIdentifier> tables() {
    return catalog.stream()
        .flatMap(
            open ->
                namespaces().listNamespaces().stream()
                    .flatMap(namespace -> open.listTables(namespace).stream()))
        .sorted(Comparator.comparing(TableIdentifier::toString))
        .toList();
  }

  private SupportsNamespaces namespaces() {
    return (SupportsNamespaces) catalog.orElseThrow();
  }

  @Override
  public void close() throws IOException {
    if (catalog.isPresent()) {
      ((Closeable) catalog.get()).close();
    }
  }
}
