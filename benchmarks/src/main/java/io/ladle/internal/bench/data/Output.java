package io.ladle.internal.bench.data;

import java.nio.file.Path;

/** What a run must leave behind. */
public sealed interface Output {

  /** The table's rows, in the files of a folder. */
  record Written(Table table, Path folder, Layout layout) implements Output {}

  /** The table's rows, in the database's {@link Table#TARGET}. */
  record Loaded(Table table, Engine engine) implements Output {}

  /** The table's rows, in a table of its name in another PostgreSQL database. */
  record Cloned(Table table) implements Output {
    public static final String DATABASE = "clone";
  }

  /** The table's rows, one a line, in the INSERT statements of a folder's SQL files. */
  record Inserts(Table table, Path folder) implements Output {}

  /** A JSON document with an array of so many items at the pointer. */
  record Listed(Path file, String pointer, int atLeast) implements Output {}
}
