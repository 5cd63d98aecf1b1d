package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Ladle adds to Sqoop's tools, or promises beyond them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqoopToolsTest {
  private static final String PEOPLE = "import $DB --table people -m 1 --target-dir $DIR/out ";

  private final TestDatabase database;
  private Path folder;
  private Shell shell;

  SqoopToolsTest() throws IOException {
    database = Shell.database("postgres");
  }

  @BeforeEach
  void open(@TempDir Path temporary) {
    folder = temporary;
    shell = new Shell(database, folder);
  }

  @AfterAll
  void drop() {
    database.close();
  }

  private String rows(String name) throws Exception {
    return Contents.of(folder.resolve(name), true).replaceAll("(?m)^(:|_SUCCESS|part-.*)\n", "");
  }

  @Test
  void aPrintedJobHasNoPasswordMovesNothingAndRuns() throws Exception {
    Outcome printed =
        shell
            .sqoop(PEOPLE + "--columns id --where 'id < 3 AND name <> $$${x}$$' --print-job")
            .succeeded();

    assertThat(printed.out() + printed.err()).doesNotContain(database.password());
    assertThat(folder).isEmptyDirectory();
    new InProcess().run(printed.out().replace("${env:SQOOP_PASSWORD}", database.password()));
    assertThat(rows("out")).isEqualTo("1\n2\n");
  }

  @Test
  void aPasswordInTheUrlOrAPropertyIsNotPrinted() {
    String url = database.url() + "?user=" + database.user() + "&password=" + database.password();

    assertThat(
            shell
                .sqoop(
                    "import -Dfs.s3a.secret.key=hunter2 --connect "
                        + url
                        + " --table people --print-job")
                .succeeded()
                .out())
        .contains("${env:SQOOP_URL}")
        .doesNotContain(database.password(), "hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--query x | --table: does not go with --query",
        "--warehouse-dir w | does not go with --warehouse-dir",
        "--append --delete-target-dir | does not go with --append",
        "--as-parquetfile --as-avrodatafile | does not go with",
        "--password-file f | does not go with --password-file",
        "--incremental append | --check-column: is required",
        "--incremental append --check-column name | name a number, date or timestamp",
        "--incremental append --check-column id --last-value 1;x | expected a number",
        "--check-column id --last-value 3 | --incremental",
        "--validate --where id=1 | does not go with --where",
        "--validate --validator my.Own | runs no class of yours",
        "--fields-terminated-by \\1 | --fields-terminated-by: expected one character",
        "--map-column-java id=Big | --map-column-java: expected",
        "--compression-codec com.hadoop.compression.lzo.LzopCodec | gzip",
        "--columns id,nmae | name",
        "--jar-file people.jar --class-name people | --fields-terminated-by",
        "--direct -- --boolean-true-string Y | no direct tool",
        "-D oraoop.import.partitions=P1 | PARTITION (p)",
        "-D oraoop.import.omit.lobs.and.long=true | --columns",
        "-D sqoop.bigdecimal.format.string=false | no exponent",
        "-D sqoop.avro.logical_types.decimal.default.scale=2 | does not follow"
      })
  void aWrongLineStopsBeforeAnyWork(String flags, String message) {
    assertThat(shell.sqoop(PEOPLE + flags).exited(1).err()).contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void flagsForSqoopsWorkingsChangeNothing() throws Exception {
    shell
        .sqoop(
            PEOPLE
                + "--columns id --where id=1 --direct --bindir $DIR/b --outdir $DIR/o --driver org.postgresql.Driver --fetch-size 1 -D oraoop.chunk.method=ROWID -D oraoop.export.merge=false -D sqoop.export.records.per.statement=9")
        .succeeded();

    assertThat(rows("out")).isEqualTo("1\n");
  }

  @Test
  void aWarningCountsWhatSqoopsFormsLose() {
    String all =
        "import -D ladle.allow=ambiguous-text $DB --table all_types -m 1 --target-dir $DIR/";

    assertThat(shell.sqoop(all + "text").succeeded().err()).containsPattern("WARN .*\\d");
    assertThat(shell.sqoop(all + "avro --as-avrodatafile").succeeded().err())
        .containsPattern("WARN .*\"c_ts\" that Sqoop's type truncates");
  }

  @Test
  void anImportOfAllTablesThatEndedHalfwayCompletesAndThenExists() throws Exception {
    String all =
        "import-all-tables $DB -m 1 --warehouse-dir $DIR --exclude-tables all_types,modern";
    // The other tests add tables to the shared database.
    try (TestDatabase own = Shell.database("postgres")) {
      shell = new Shell(own, folder);
      Path obstacle = Files.createDirectory(folder.resolve("people"));
      shell.sqoop(all).exited(1);
      String notes = rows("notes");
      Files.delete(obstacle);

      shell.sqoop(all).succeeded();

      assertThat(rows("notes")).isEqualTo(notes).isNotEmpty();
      assertThat(folder.toFile().list()).containsExactlyInAnyOrder("notes", "people");
      assertThat(shell.sqoop(all).exited(1).err()).contains("exists already");
    }
  }

  @Test
  void deletingTheTargetDirTakesAllThatItHolds() throws Exception {
    Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("budget.csv"), "old");

    shell.sqoop(PEOPLE + "--columns id --where id=1 --delete-target-dir").succeeded();

    assertThat(rows("out")).isEqualTo("1\n");
  }

  @Test
  void aFailedImportKeepsTheFolderThatItWasToReplace() throws Exception {
    shell.sqoop(PEOPLE + "--columns id --where id=1").succeeded();

    shell.sqoop(PEOPLE + "--delete-target-dir --where '1 / (id - 8) < 9'").exited(1);

    assertThat(rows("out")).isEqualTo("1\n");
  }

  @Test
  void anExportIgnoresEmptyExtraFieldsAndLoadsNothingIfARowIsBad() throws Exception {
    database.execute("CREATE TABLE loaded (id int, name text)");
    Files.writeString(folder.resolve("good"), "1,a,,\n2,null\n");
    Files.writeString(folder.resolve("bad"), "3,c\nfour,d\n");

    shell.sqoop("export $DB --table loaded --export-dir $DIR/good").succeeded();
    assertThat(shell.sqoop("export $DB --table loaded --export-dir $DIR/bad").exited(1).err())
        .contains("four");

    assertThat(Sql.text(database, "SELECT string_agg(l::text, '' ORDER BY id) FROM loaded l"))
        .isEqualTo("(1,a)(2,)");
  }

  @Test
  void aSavedJobHoldsNoPasswordAndKeepsItsPositionWhenItsFilesAreMoved() throws Exception {
    database.execute("CREATE TABLE log AS SELECT generate_series(1, 3) AS id");
    String run = "job --exec a/b -- --password " + database.password();
    shell
        .sqoop(
            "job --create a/b -- import $DB --table log -m 1 --target-dir $DIR/out --incremental append --check-column id")
        .succeeded();
    shell.sqoop("job --create a/b -- version").exited(1);
    shell.sqoop(run).succeeded();
    Files.move(folder.resolve("out"), folder.resolve("taken"));
    database.execute("INSERT INTO log VALUES (4)");

    shell.sqoop(run).succeeded();

    assertThat(rows("out")).isEqualTo("4\n");
    assertThat(shell.sqoop("job --show a/b").succeeded().out())
        .contains("incremental.last.value = 4");
    try (Stream<Path> files = Files.walk(folder.resolve(".home"))) {
      assertThat(
              files.filter(
                  file -> file.toString().matches(".*(?<!\\.crc)") && Files.isRegularFile(file)))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain(database.password()));
    }
    shell.sqoop(run + " --last-value 2 --target-dir $DIR/again").succeeded();
    assertThat(rows("again")).isEqualTo("3\n4\n");
  }

  @Test
  void aSavedJobMergesChangedRows() throws Exception {
    database.execute("CREATE TABLE edited AS SELECT id, name, seen FROM people WHERE id < 3");
    String run = "job --exec e -- --password " + database.password();
    shell
        .sqoop(
            "job --create e -- import $DB --table edited -m 1 --target-dir $DIR/out --incremental lastmodified --check-column seen --merge-key id")
        .succeeded();
    shell.sqoop(run).succeeded();
    database.execute("UPDATE edited SET name = 'new', seen = now() WHERE id = 1");

    shell.sqoop(run).succeeded();

    assertThat(rows("out").lines().map(line -> line.substring(0, 5)))
        .containsExactlyInAnyOrder("1,new", "2,Bob");
  }

  @Test
  void aSavedJobOfALaterVersionIsRefused() throws IOException {
    shell.sqoop("job --create v -- version").succeeded();
    Files.writeString(folder.resolve(".home/.sqoop/ladle/v.job/job.json"), "{\"version\": 2}");

    assertThat(shell.sqoop("job --exec v").exited(1).err()).contains("newer Ladle");
  }

  @ParameterizedTest
  @CsvSource({
    "pg-gzip-in-four/out, --as-textfile",
    "pg-avro-decimals/out, --as-avrodatafile -Dsqoop.avro.logical_types.decimal.enable=true"
  })
  void mergePutsNewRowsOntoThoseThatSqoopWrote(String old, String format) throws Exception {
    shell
        .sqoop(
            "import $DB -m 1 --target-dir $DIR/new -e 'SELECT id, $$Zed$$ AS name, pay, born, seen FROM people WHERE id = 2 AND $CONDITIONS' "
                + format)
        .succeeded();

    shell
        .sqoop(
            "merge --new-data $DIR/new --onto $HERE/recorded/"
                + old
                + " --target-dir $DIR/out --merge-key id --class-name people --jar-file people.jar")
        .succeeded();

    assertThat(rows("out")).containsOnlyOnce("Zed").contains("Ann", "Hal").doesNotContain("Bob");
  }

  @Test
  void codegenWritesTheClassOfATable() {
    shell.sqoop("codegen $DB --table people --package-name a.b --outdir $DIR").succeeded();

    assertThat(folder.resolve("a/b/people.java")).content().contains("class people", "BigDecimal");
  }

  @Test
  void theSmallToolsAnswer() {
    assertThat(shell.sqoop("list-databases $DB").succeeded().out().lines())
        .contains(database.name(), "postgres");
    assertThat(shell.sqoop("version").succeeded().out()).startsWith("Sqoop 1.4.7\n");
    assertThat(shell.sqoop("help").succeeded().out()).contains("import-all-tables");
    assertThat(shell.sqoop("export --help").succeeded().out()).contains("--update-key");
  }
}
