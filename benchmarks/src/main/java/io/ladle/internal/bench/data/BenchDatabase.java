package io.ladle.internal.bench.data;

import io.ladle.internal.bench.process.Command;
import java.io.IOException;
import java.nio.file.Path;

/** A running database, reached through its own client. */
public sealed interface BenchDatabase permits Postgres, Mysql {

  ServerProcess server();

  /** The client, set to run the statement and print bare rows. */
  Command client(String sql);

  /** The client, set to write the query's rows to a file as text. */
  Command dump(String query, Path file);

  /** How {@link #dump} writes. */
  Layout dumpLayout();

  /** The client, set to load a file in {@link Layout#CSV}. */
  Command load(Path file, String table, Shape shape);

  /** Makes an empty table, in place of any of that name. */
  void create(String table, Shape shape) throws IOException;

  /** Finishes what earlier runs left to do, so that the next does not pay for it. */
  void settle() throws IOException;

  default boolean has(String table) throws IOException {
    return !client("SELECT 1 FROM information_schema.tables WHERE table_name = '" + table + "'")
        .run()
        .isEmpty();
  }

  default void drop(String table) throws IOException {
    client("DROP TABLE IF EXISTS " + table).run();
  }
}
