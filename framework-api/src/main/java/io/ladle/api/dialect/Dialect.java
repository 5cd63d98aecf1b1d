package io.ladle.api.dialect;

import io.ladle.api.Pluggable;
import io.ladle.api.option.Option;
import java.util.List;
import java.util.Optional;

/**
 * One database's ways, assembled from small parts. Every part is stateless, and none commits, rolls
 * back or closes a connection that it is given.
 */
public interface Dialect extends Pluggable {
  /** How the URLs that it handles start, such as {@code jdbc:postgresql:}. */
  List<String> urlPrefixes();

  /** The keys that it adds to a {@code jdbc} source. */
  default List<Option<?>> sourceOptions() {
    return List.of();
  }

  /** How it opens, sets up and cancels connections. */
  Connector connector();

  /** How its SQL writes names and text. */
  SqlSyntax syntax();

  /** How it finds and describes tables. */
  Catalog catalog();

  /** How its columns are read. */
  TypeMapping types();

  /** Its SQL for a window of rows, which serves paged splits and previews. */
  Paging paging();

  /** What it knows about cutting a table up. With none, tables are cut by key or by page. */
  default Splitting splitting() {
    return new Splitting() {};
  }

  /** How several connections read one state of the database, if they can. */
  default Optional<Snapshots> snapshots() {
    return Optional.empty();
  }

  /**
   * How connections of one process begin at one point, where no snapshot can be shared. With
   * neither, all tasks take turns on one connection.
   */
  default Optional<SnapshotSync> snapshotSync() {
    return Optional.empty();
  }

  /** What it adds to incremental loads. */
  default Increments increments() {
    return new Increments() {};
  }

  /** Its log of changes, if {@code incremental.log} can follow one. */
  default Optional<ChangeLog> changeLog() {
    return Optional.empty();
  }

  /** A faster way to read than a JDBC result set, if there is one. */
  default Optional<BulkReader> bulkReader() {
    return Optional.empty();
  }

  /** How its tables are loaded. With none, the dialect only reads. */
  default Optional<Loading> loading() {
    return Optional.empty();
  }

  /** How defaults, indexes and keys are read and made, for {@code "create": "full"}. */
  default Optional<Definitions> definitions() {
    return Optional.empty();
  }
}
