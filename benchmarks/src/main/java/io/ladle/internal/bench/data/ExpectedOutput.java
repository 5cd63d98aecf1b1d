package io.ladle.internal.bench.data;

import io.ladle.internal.bench.process.Command;
import java.nio.file.Path;

/** What a run must leave behind. */
public sealed interface ExpectedOutput {

  /** The table's rows, in the files of a folder. */
  record Written(GeneratedTable table, Path folder, Layout layout) implements ExpectedOutput {}

  /** The table's rows, in a folder of files that a command copies to a format that DuckDB reads. */
  record Converted(Path folder, Command command, Written copy) implements ExpectedOutput {}

  /** The table's rows, in the first version of an Iceberg table in a Hadoop catalog. */
  record Committed(GeneratedTable table, Path warehouse) implements ExpectedOutput {
    public static final String TABLE = "db.t";

    Path folder() {
      return warehouse.resolve(TABLE.replace('.', '/'));
    }
  }

  /** The table's rows, in the database's {@link GeneratedTable#TARGET}. */
  record Loaded(GeneratedTable table, DatabaseKind engine) implements ExpectedOutput {}

  /** The table's rows, in a table of its name in another PostgreSQL database. */
  record Cloned(GeneratedTable table) implements ExpectedOutput {
    public static final String DATABASE = "clone";
  }

  /** The table's rows, one a line, in the INSERT statements of a folder's SQL files. */
  record Inserts(GeneratedTable table, Path folder) implements ExpectedOutput {}

  /** A JSON document with an array of so many items at the pointer. */
  record Listed(Path file, String pointer, int atLeast) implements ExpectedOutput {}
}
