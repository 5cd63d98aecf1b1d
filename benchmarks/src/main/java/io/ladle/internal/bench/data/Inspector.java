package io.ladle.internal.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import io.ladle.internal.bench.process.Folders;
import io.ladle.internal.bench.process.RunFailure;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;

/** Compares what a run left with the table that it was given, value by value. */
public final class Inspector {

  private final Warehouse warehouse;
  private final ObjectMapper json = new ObjectMapper();

  public Inspector(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /**
   * Checks one output.
   *
   * @param scratch a folder for a loaded table's dump
   * @return its size in bytes if it is files of rows, else 0
   * @throws RunFailure if it is wrong
   */
  public long check(ExpectedOutput output, Path scratch) throws IOException, RunFailure {
    long bytes = 0;
    if (output instanceof ExpectedOutput.Written written) {
      List<Path> files =
          Files.isDirectory(written.folder()) ? Folders.visibleFiles(written.folder()) : List.of();
      compare(files, written.layout(), written.table());
      bytes = size(files);
    } else if (output instanceof ExpectedOutput.Converted converted) {
      bytes = size(Folders.visibleFiles(converted.folder()));
      converted.command().run();
      check(converted.copy(), scratch);
    } else if (output instanceof ExpectedOutput.Committed committed) {
      List<Path> files = dataFiles(committed);
      compare(files, Layout.PARQUET, committed.table());
      bytes = size(files);
    } else if (output instanceof ExpectedOutput.Loaded loaded) {
      BenchDatabase database = warehouse.database(loaded.engine());
      Path dump = Files.createDirectories(scratch).resolve("loaded.txt");
      database.dump("SELECT * FROM " + GeneratedTable.TARGET, dump).run();
      compare(List.of(dump), database.dumpLayout(), loaded.table());
    } else if (output instanceof ExpectedOutput.Cloned cloned) {
      Path dump = Files.createDirectories(scratch).resolve("cloned.txt");
      warehouse
          .database(DatabaseKind.POSTGRES)
          .dump("SELECT * FROM " + cloned.table().name(), dump)
          .and("--dbname=" + ExpectedOutput.Cloned.DATABASE)
          .run();
      compare(List.of(dump), Layout.CSV, cloned.table());
    } else if (output instanceof ExpectedOutput.Inserts inserts) {
      compare(List.of(values(inserts.folder())), Layout.MYDUMPER, inserts.table());
    } else if (output instanceof ExpectedOutput.Listed listed && items(listed) < listed.atLeast()) {
      throw new RunFailure("wrong output: too few items in " + listed.pointer());
    }
    return bytes;
  }

  /** The files in a table's folder, if its snapshot counts all the rows. */
  private List<Path> dataFiles(ExpectedOutput.Committed table) throws IOException, RunFailure {
    Path metadata = table.folder().resolve("metadata/v1.metadata.json");
    if (!Files.exists(metadata)
        || json.readTree(metadata.toFile()).at("/snapshots/0/summary/total-records").asLong()
            != table.table().rows()) {
      throw new RunFailure("wrong output: no snapshot with all the rows");
    }
    try (Stream<Path> files = Files.walk(table.folder().resolve("data"))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  private static long size(List<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** A file of what stands in parentheses on the lines of a folder's files. */
  private static Path values(Path folder) throws IOException {
    List<Path> files = Folders.visibleFiles(folder);
    Path values = folder.resolve("values.txt");
    try (BufferedWriter out = Files.newBufferedWriter(values)) {
      for (Path file : files) {
        try (BufferedReader in = Files.newBufferedReader(file)) {
          for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith("(")) {
              out.append(line, 1, line.lastIndexOf(')')).append('\n');
            }
          }
        }
      }
    }
    return values;
  }

  /** Works out now what {@link #check} will expect of the output. */
  public void prepare(ExpectedOutput output) throws IOException {
    if (output instanceof ExpectedOutput.Written written) {
      expected(written.table());
    } else if (output instanceof ExpectedOutput.Converted converted) {
      prepare(converted.copy());
    } else if (output instanceof ExpectedOutput.Committed committed) {
      expected(committed.table());
    } else if (output instanceof ExpectedOutput.Loaded loaded) {
      expected(loaded.table());
    }
  }

  private int items(ExpectedOutput.Listed listed) throws IOException, RunFailure {
    try {
      return json.readTree(listed.file().toFile()).at(listed.pointer()).size();
    } catch (JsonProcessingException e) {
      throw new RunFailure("unreadable output: " + e.getOriginalMessage());
    }
  }

  private void compare(List<Path> files, Layout layout, GeneratedTable table)
      throws IOException, RunFailure {
    Fingerprint.of(files, layout, table.shape()).mustEqual(expected(table));
  }

  /** Kept with the table's files, under a name that changes with the query and DuckDB's jar. */
  private Fingerprint expected(GeneratedTable table) throws IOException {
    List<Path> source = Folders.visibleFiles(warehouse.csv(table));
    String method =
        Fingerprint.query(source, Layout.CSV, table.shape())
            + DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation();
    Path folder =
        warehouse.files(
            table,
            "sums-" + Hashing.crc32c().hashString(method, UTF_8),
            draft -> json.writeValue(draft.resolve("sums.json").toFile(), read(source, table)));
    return json.readValue(folder.resolve("sums.json").toFile(), Fingerprint.class);
  }

  private static Fingerprint read(List<Path> source, GeneratedTable table) throws IOException {
    try {
      Fingerprint fingerprint = Fingerprint.of(source, Layout.CSV, table.shape());
      if (fingerprint.rows() != table.rows()) {
        throw new RunFailure(fingerprint.rows() + " rows");
      }
      return fingerprint;
    } catch (RunFailure e) {
      throw new IOException(source + " are damaged (" + e.reason() + "): delete their folder.", e);
    }
  }
}
