package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What version 1 of each format stored still opens. The samples were written by an incremental job
 * from the first two of these rows, and are never written anew.
 */
class StoredFormatsTest {
  private static final Path SAMPLES = Path.of("src/test/resources/stored/1");
  private static final String TABLE =
"""
CREATE TABLE t (id int PRIMARY KEY, at timestamp(0), amount numeric(8, 2), note text);
INSERT INTO t VALUES (1, '2024-05-01 12:00', -1.5, ''), (2, '2024-05-01 12:00', NULL, 'Zoë'),
  (3, '2024-05-01 12:00', 3, NULL)""";

  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "avro", "jsonl", "sequencefile"})
  void aFolderIsReadAndItsPositionCarriesOn(String format) throws Exception {
    Path data = copyOf(format);
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(TABLE);
      assertThat(ladle.run(incremental(database, Jobs.file(data.toString(), format))).rowsWritten())
          .isOne();
      ladle.run(
          Jobs.job(
              "{\"type\": \"file\", \"path\": \"" + data + "\"}",
              Jobs.jdbc(database, "\"table\": \"copy\", \"create\": true")));
      assertThat(InProcess.column(database.connect(), "SELECT copy::text FROM copy ORDER BY id"))
          .isEqualTo(InProcess.column(database.connect(), "SELECT t::text FROM t ORDER BY id"));
    }
  }

  /** These two samples have one row of the columns below. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void anAppendKeepsTheStoredTypes(String format) throws Exception {
    Path data = copyOf("typed-" + format);
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, u uuid, at time, n numeric, tags int[]);"
              + " INSERT INTO t VALUES (2, '00000000-0000-0000-0000-00000000000b', '10:00', 2.5, '{3}')");
      String files = Jobs.file(data.toString(), format);
      ladle.run(
          Jobs.job(
              Jobs.jdbc(database, "\"table\": \"t\""),
              files.replace("}", ", \"mode\": \"append\"}")));
      ladle.run(Jobs.job(files, Jobs.jdbc(database, "\"table\": \"copy\", \"create\": true")));

      assertThat(InProcess.column(database.connect(), "SELECT copy::text FROM copy ORDER BY id"))
          .containsExactly(
              "(1,00000000-0000-0000-0000-00000000000a,09:30:00,1.50,\"{1,2}\")",
              "(2,00000000-0000-0000-0000-00000000000b,10:00:00,2.5,{3})");
      assertThat(schemasIn(data, format)).hasSize(1);
    }
  }

  /** The different schemas of a folder's files, as other readers see them. */
  private static Collection<?> schemasIn(Path data, String format) throws Exception {
    Set<Object> schemas = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(data, "part-*")) {
      for (Path file : files) {
        if (format.equals("parquet")) {
          schemas.add(InProcess.inDuckDb("SELECT column_type FROM (DESCRIBE '" + file + "')"));
        } else {
          try (DataFileReader<Object> avro =
              new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
            schemas.add(avro.getSchema());
          }
        }
      }
    }
    return schemas;
  }

  @Test
  void anOrcFileKeepsItsTypesAndInfinities() throws Exception {
    Path csv = folder.resolve("times.csv");
    ladle.run(
        Jobs.job(
            Jobs.file(SAMPLES.resolve("times.orc").toAbsolutePath().toString(), "orc"),
            "{\"type\": \"file\", \"path\": \"" + csv + "\"}"));
    assertThat(Files.readAllLines(csv))
        .containsExactly(
            "day,at,moment,opens",
            "-infinity,-infinity,-infinity,09:30:00",
            "1582-10-10,1582-10-10 12:00:00,1582-10-10 12:00:00+00:00,09:30:00",
            "infinity,infinity,infinity,09:30:00");
  }

  @Test
  void aStateFolderCarriesOn() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(TABLE);
      String sink = Jobs.file(folder + "/out", "csv") + ", \"state\": \"" + copyOf("state") + "\"";
      assertThat(ladle.run(incremental(database, sink)).rowsWritten()).isOne();
    }
  }

  @Test
  void aTableOfPositionsCarriesOnAndThenNoticesABackdatedRow() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          TABLE,
          "CREATE TABLE copy AS SELECT * FROM t WHERE id < 3",
          Files.readString(SAMPLES.resolve("ladle_positions.sql")));
      String job = incremental(database, Jobs.jdbc(database, "\"table\": \"copy\""));
      assertThat(ladle.run(job).rowsWritten()).isOne();
      database.execute("INSERT INTO t (id, at) VALUES (0, '2020-01-01')");

      assertThat(ladle.run(job).rowsWritten()).isOne();
    }
  }

  private static String incremental(TestDatabase database, String sink) {
    return Jobs.job(Jobs.jdbc(database, "\"table\": \"t\", \"incremental\": \"at\""), sink);
  }

  private Path copyOf(String sample) throws IOException {
    Path from = SAMPLES.resolve(sample);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(SAMPLES.relativize(file)));
      }
    }
    return folder.resolve(sample);
  }
}
