package io.ladle.dist.stored;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_1;
import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static io.ladle.dist.stored.SampleJobs.INCREMENTAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.StoredSamples;
import io.ladle.testkit.TestDatabase;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The folders and files that each release wrote are read, and written to again. */
final class StoredFoldersTest {
  private final Path folder;
  @AutoClose private final SampleJobs jobs;

  StoredFoldersTest(@TempDir Path folder) {
    this.folder = folder;
    jobs = new SampleJobs(TestDatabase.postgres(), folder);
  }

  @ParameterizedTest
  @CsvSource({
    "RELEASE_0_1, parquet",
    "RELEASE_0_1, csv",
    "RELEASE_0_1, avro",
    "RELEASE_0_1, jsonl",
    "RELEASE_0_1, sequencefile",
    "RELEASE_0_2, orc"
  })
  void anAppendCarriesOnFromTheFoldersPosition(StoredSamples release, String format)
      throws Exception {
    release.unpack(format, folder, jobs.database);

    assertThat(jobs.run(jobs.jdbc(INCREMENTAL), jobs.out(", 'format': '" + format + "'"))).isOne();

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  @Test
  void aMergeCarriesOnFromTheFoldersPosition() throws Exception {
    RELEASE_0_1.unpack("merged", folder, jobs.database);
    jobs.database.execute("UPDATE t SET at = '2024-05-02', note = 'later' WHERE id = 1");

    assertThat(
            jobs.ladle
                .run(SampleJobs.job(jobs.jdbc(INCREMENTAL), jobs.out(", 'mode': 'merge'")))
                .rowsRead())
        .isEqualTo(2);

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  @Test
  void anOverwriteReplacesTheFilesAndKeepsThePosition() throws Exception {
    RELEASE_0_1.unpack("parquet", folder, jobs.database);
    jobs.database.execute("UPDATE t SET note = 'later'");

    jobs.run(jobs.jdbc("'table': 't', 'where': 'id < 3'"), jobs.out(", 'mode': 'overwrite'"));
    assertThat(jobs.run(jobs.jdbc(INCREMENTAL), jobs.out(""))).isOne();

    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  /** These two samples have one row of the columns below. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void anAppendKeepsTheStoredTypes(String format) throws Exception {
    RELEASE_0_1.unpack("typed-" + format, folder, jobs.database);
    jobs.database.execute(
        "CREATE TABLE typed (id int PRIMARY KEY, u uuid, at time, n numeric, tags int[])",
        "INSERT INTO typed VALUES (2, '00000000-0000-0000-0000-00000000000b', '10:00', 2.5, '{3}')");

    jobs.run(
        jobs.jdbc("'table': 'typed'"), jobs.out(", 'format': '" + format + "', 'mode': 'append'"));

    jobs.run(jobs.out(""), jobs.jdbc("'table': 'copy', 'create': true"));
    assertThat(jobs.column("SELECT copy::text FROM copy ORDER BY id"))
        .containsExactly(
            "(1,00000000-0000-0000-0000-00000000000a,09:30:00,1.50,\"{1,2}\")",
            "(2,00000000-0000-0000-0000-00000000000b,10:00:00,2.5,{3})");
    assertThat(schemas(format)).hasSize(1);
  }

  /** The different schemas of the folder's files, as other readers see them. */
  private Collection<?> schemas(String format) throws Exception {
    Set<Object> schemas = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("out"), "part-*")) {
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

  /** The file is read with no manifest, and must then have the types of the folder. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "orc"})
  void nestedTypesComeFromAFilesOwnMetadata(String format) throws Exception {
    RELEASE_0_2.unpack("nested-" + format, folder, jobs.database);
    Path alone = folder.resolve("alone." + format);
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder.resolve("out"), "part-*")) {
      Files.copy(parts.iterator().next(), alone);
    }
    String file = Jobs.file(alone.toString(), format);

    jobs.run(file, jobs.out(", 'format': '" + format + "', 'mode': 'append'"));

    jobs.run(file, Jobs.file(folder + "/typed", "jsonl"));
    assertThat(Files.readString(folder.resolve("typed/_ladle-00000001.manifest")))
        .contains("list<uuid>", "map<string,decimal(8,2)>", "struct<name:string,opens:time");
    jobs.run(jobs.out(""), "{'type': 'file', 'path': '%s/all.jsonl'}".formatted(folder));
    assertThat(Files.readAllLines(folder.resolve("all.jsonl")))
        .hasSize(2)
        .containsOnly(
            """
            {"id":1,"tags":["00000000-0000-0000-0000-00000000000a",null],"prices":{"tea":1.50},"shop":{"name":"Zoë","opens":"09:30:00"}}""");
  }

  /** Its column was a {@code numeric} with no scale, which the file holds as a decimal. */
  @Test
  void numbersThatWerePaddedToOneScaleComeBackAsTheyWere() throws Exception {
    RELEASE_0_2.unpack("spare-scale", folder, jobs.database);

    jobs.run(jobs.out(""), jobs.jdbc("'table': 'copy', 'create': true"));

    assertThat(jobs.column("SELECT n::text FROM copy ORDER BY id")).containsExactly("1.5", "0.125");
  }

  @Test
  void anOrcFileKeepsItsTypesAndInfinities() throws Exception {
    Path csv = folder.resolve("times.csv");

    jobs.run(
        Jobs.file(RELEASE_0_2.path("times.orc").toString(), "orc"),
        "{'type': 'file', 'path': '" + csv + "'}");

    assertThat(Files.readAllLines(csv))
        .containsExactly(
            "day,at,moment,opens",
            "-infinity,-infinity,-infinity,09:30:00",
            "1582-10-04,1582-10-04 12:00:00,1582-10-04 12:00:00+00:00,09:30:00",
            "infinity,infinity,infinity,09:30:00");
  }

  /** Its overwrite was killed while the folder lay aside, with one new file among the old. */
  @Test
  void aFolderThatAKilledRunHeldComesBackAsItWas() throws Exception {
    RELEASE_0_2.unpack("held", folder, jobs.database);

    jobs.run(
        jobs.jdbc("'table': 't', 'where': 'id = 3'"),
        jobs.out(", 'format': 'csv', 'mode': 'append'"));

    assertThat(folder.toFile().list()).containsExactly("out");
    jobs.assertHasEachRowOnce(jobs.out(""));
  }

  /** Their job was killed when the first of two had landed. */
  @Test
  void theFoldersOfAnUnfinishedJobAreCreatedAgain() throws Exception {
    RELEASE_0_2.unpack("unfinished", folder, jobs.database);
    jobs.database.execute("CREATE TABLE u AS TABLE t");

    jobs.run(jobs.jdbc("'tables': ['t', 'u']"), Jobs.file(folder + "/out/${table}", "csv"));

    jobs.assertHasEachRowOnce(Jobs.file(folder + "/out/t", "csv"));
    jobs.assertHasEachRowOnce(Jobs.file(folder + "/out/u", "csv"));
  }
}
