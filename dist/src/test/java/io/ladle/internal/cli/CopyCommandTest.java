package io.ladle.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.Ladle;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Outcome;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line in this JVM, with the dialects of the class path, on real servers. */
class CopyCommandTest {
  private static final String[] ORDERS = {
    "CREATE TABLE orders (id int PRIMARY KEY, customer varchar(20), total decimal(10,2))",
    "INSERT INTO orders VALUES (1, 'Al', 1.50), (2, 'Bo', 20.00), (3, NULL, 0.01)"
  };

  @TempDir Path folder;

  private static Outcome ladle(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal = new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), false);
    int exit =
        new CommandSet(
                new Invocation(terminal, List.of(), new CompletableFuture<>()),
                (hadoop, plugins) -> Ladle.open(hadoop))
            .execute(Stream.of(args).map(Object::toString).toArray(String[]::new));
    return new Outcome(exit, out.toString(), err.toString());
  }

  private static String uri(TestDatabase database) {
    return database
        .url()
        .replaceFirst("^jdbc:", "")
        .replaceFirst("\\?.*", "")
        .replace("postgresql:", "postgres:")
        .replace("://", "://" + database.user() + ":" + database.password() + "@");
  }

  private static List<String> column(TestDatabase database, String query) throws SQLException {
    return InProcess.column(database.connect(), query);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void aFileMakesATableWithPlainNamesAndIsNeverDoubledUntold(String server) throws Exception {
    Path people =
        Files.writeString(
            folder.resolve("people.csv"),
            "ID,First Name,first name,Price (€),Order,2024,Prénom,zip\n1,Al,al,1.50,3,x,y,007\n");
    Path reordered =
        Files.writeString(
            folder.resolve("more.csv"),
            "zip,first name,First Name,ID,Price (€),Order,2024,Prénom\n12,bo,Bo,2,2.5,4,1.0,z\n");
    String row =
        "SELECT concat_ws('|', id + 1, first_name, first_name_2, price * 2, c_2024, prenom, zip) FROM people ORDER BY id";
    try (TestDatabase database = InProcess.database(server)) {
      String to = uri(database);
      ladle("copy", people, to, "--table", "people", "--key", "ID", "--verify").succeeded();

      assertThat(ladle("copy", people, to, "--table", "people").exited(2).err())
          .contains("has rows already", "--mode");
      ladle("copy", reordered, to, "--table", "people", "--mode", "append").succeeded();
      ladle("copy", people, to, "--table", "people", "--mode", "upsert").succeeded();
      assertThat(column(database, row))
          .containsExactly("2|Al|al|3.00|x|y|007", "3|Bo|bo|5.00|1.0|z|12");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void theTableThatAFileMadeTakesItAgainAndIsVerified(String server) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("in.csv"),
            "E-Mail,Is On,at\na@x,true,2024-01-01T10:00+02:00\nb@x,FALSE,\n");
    try (TestDatabase database = InProcess.database(server)) {
      String to = uri(database);
      ladle("copy", file, to, "--table", "t", "--key", "e_mail").succeeded();
      ladle("copy", file, to, "--table", "t", "--mode", "upsert", "--key", "E-Mail", "--verify")
          .succeeded();
      assertThat(column(database, "SELECT e_mail FROM t WHERE is_on")).containsExactly("a@x");

      database.execute("UPDATE t SET is_on = true");
      String job =
          "{\"source\": {\"type\": \"file\", \"path\": \"%s\", \"types\": \"infer\"}, \"sink\": {\"type\": \"jdbc\", \"url\": \"%s\", \"table\": \"t\"}}";
      ladle("verify", Files.writeString(folder.resolve("job.json"), job.formatted(file, to)))
          .exited(3);
    }
  }

  @Test
  void aColumnWithTwoReadingsIsKeptAsTextByTheFlagThatTheMessageGives() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), "id,Due Day\n1,01/02/2024\n");
    Path out = folder.resolve("out.jsonl");

    assertThat(ladle("copy", file, out).exited(1).err())
        .contains("--source 'types.Due Day=string'");
    ladle("copy", file, out, "--source", "types.Due Day=string").succeeded();

    assertThat(Files.readAllLines(out)).containsExactly("{\"id\":1,\"Due Day\":\"01/02/2024\"}");
  }

  @Test
  void manyTablesKeepTheirKeysAndTheSavedJobRunsWithoutAPasswordInIt() throws Exception {
    try (TestDatabase shop = TestDatabase.postgres();
        TestDatabase reporting = TestDatabase.mysql()) {
      shop.execute(ORDERS);
      shop.execute("CREATE TABLE notes (note text)", "INSERT INTO notes VALUES ('n')");
      Path job = folder.resolve("my nightly.json");
      Path page = folder.resolve("report.html");
      LocalDate before = LocalDate.now(ZoneId.systemDefault());
      ladle("copy", uri(shop), uri(reporting), "--tables", "*", "--save", job, "--report", page)
          .succeeded();

      assertThat(
              column(
                  reporting,
                  "SELECT column_name FROM information_schema.key_column_usage WHERE table_schema = database() AND table_name = 'orders'"))
          .containsExactly("id");
      assertThat(Files.readString(job)).doesNotContain(shop.password(), reporting.password());
      assertThat(Files.readString(page))
          .containsAnyOf("Started on " + before, "Started on " + before.plusDays(1))
          .containsPattern("PostgreSQL \\d+\\.\\d+.* at [\\w.]+:\\d+")
          .containsPattern("MySQL \\d+\\.\\d+.* at [\\w.]+:\\d+")
          .doesNotContain(shop.password(), reporting.password());

      Files.writeString(
          job,
          Files.readString(job)
              .replace("\"url\": \"postgres", "\"password\": \"${A}\", \"url\": \"postgres")
              .replace("\"url\": \"mysql", "\"password\": \"${B}\", \"url\": \"mysql"));
      Object[] run = {
        "run", job, "--set", "A=" + shop.password(), "--set", "B=" + reporting.password()
      };
      assertThat(ladle(run).exited(2).err()).contains("has rows already");
      reporting.execute("DROP TABLE orders", "DELETE FROM notes");
      ladle(run).succeeded();
      assertThat(
              column(reporting, "SELECT concat(sum(total), (SELECT note FROM notes)) FROM orders"))
          .containsExactly("21.51n");
    }
  }

  @Test
  void aFirstIncrementalCopyStopsAtRowsAndALaterOneGoesOn() throws Exception {
    try (TestDatabase shop = TestDatabase.postgres()) {
      shop.execute(ORDERS);
      shop.execute("CREATE TABLE archive AS SELECT * FROM orders");
      Object[] copy = {
        "copy",
        uri(shop),
        uri(shop),
        "--table",
        "orders",
        "--to-table",
        "archive",
        "--incremental",
        "id"
      };
      assertThat(ladle(copy).exited(2).err()).contains("--mode");
      assertThat(
              ladle(
                      "copy",
                      uri(shop),
                      folder.resolve("new.csv"),
                      "--table",
                      "orders",
                      "--incremental",
                      "id")
                  .exited(2)
                  .err())
          .contains("give a folder or a table as TO")
          .doesNotContain("--state");
      shop.execute("DELETE FROM archive");
      ladle(copy).succeeded();
      shop.execute("INSERT INTO orders VALUES (4, 'Di', 4)");
      ladle(copy).succeeded();
      assertThat(column(shop, "SELECT id FROM archive ORDER BY id"))
          .containsExactly("1", "2", "3", "4");
    }
  }

  @Test
  void aTableThatJoinsAnIncrementalCopyStopsAtRowsToo() throws Exception {
    try (TestDatabase shop = TestDatabase.postgres();
        TestDatabase archive = TestDatabase.postgres()) {
      shop.execute("CREATE SCHEMA sales", "CREATE TABLE sales.\"Old Orders\" AS SELECT 1 AS id");
      Object[] copy = {
        "copy", uri(shop), uri(archive), "--tables", "sales.*", "--incremental", "id"
      };
      ladle(copy).succeeded();
      ladle(copy).succeeded();
      shop.execute("CREATE TABLE sales.late AS SELECT 1 AS id");
      archive.execute("CREATE TABLE late AS SELECT 1 AS id");

      assertThat(ladle(copy).exited(2).err()).contains("--mode");

      archive.execute("DELETE FROM late");
      ladle(copy).succeeded();
      assertThat(column(archive, "SELECT id FROM late")).containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void everyWrongNameIsExit2WithTheNameThatWasMeant(String server) throws IOException {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute(ORDERS);
      String db = uri(database);
      for (String wrong :
          List.of(
              "--table|ordrs",
              "--tables|ordrs",
              "--query|select * from ordrs",
              "--query|select o.totl from orders o",
              "--table|orders|--columns|id,totl",
              "--table|orders|--where|totl > 1",
              "--table|orders|--incremental|totl",
              "--table|orders|--key|totl",
              "--table|orders|--sink|partitionBy=totl",
              "--table|orders|--source|orderBy=totl desc",
              "--table|orders|--source|split.by=totl",
              "--table|orders|--source|types.totl=string")) {
        Stream<Object> line = Stream.of("copy", db, folder.resolve("out"));
        assertThat(
                ladle(Stream.concat(line, Stream.of(wrong.split("\\|"))).toArray()).exited(2).err())
            .as(wrong)
            .containsPattern(
                "did you mean \"?(\\w+\\.)?" + (wrong.contains("totl") ? "total" : "orders"));
      }
      Path file = Files.writeString(folder.resolve("in.csv"), "id,totl\n9,1\n");
      for (String wrong :
          List.of(
              "--table|ordrs|--mode|update",
              "--table|orders|--mode|append",
              "--table|orders|--mode|upsert|--columns|id|--key|totl",
              "--table|fresh|--columns|id,totll")) {
        Stream<Object> line = Stream.of("copy", file, db);
        assertThat(
                ladle(Stream.concat(line, Stream.of(wrong.split("\\|"))).toArray()).exited(2).err())
            .as(wrong)
            .contains("did you mean");
      }
      assertThat(ladle("copy", db, folder.resolve("out"), "--table", "zzz").exited(2).err())
          .contains("\"ladle tables " + db.replace(":" + database.password(), "") + "\"");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=127.0.0.1 password=hush1234 dbname=shop",
        "user = etl password = hush1234",
        "Server=127.0.0.1;User Id=etl;Pwd=hush1234"
      })
  void aConnectionStringIsNotTakenForAPath(String settings) throws Exception {
    Path file = Files.writeString(folder.resolve("in.csv"), "id\n1\n");

    assertThat(ladle("copy", file, settings).exited(2).err())
        .contains("TO", "postgres://")
        .doesNotContain("hush1234");
    assertThat(ladle("copy", settings, folder.resolve("out")).exited(2).err())
        .contains("FROM", "postgres://")
        .doesNotContain("hush1234");
    ladle("copy", file, folder.resolve("host=web 1")).succeeded();
  }

  @Test
  void aTableBecomesOneFileThatIsReplacedOnlyWhenTold() throws Exception {
    try (TestDatabase shop = TestDatabase.mysql()) {
      shop.execute(ORDERS);
      Path parquet = folder.resolve("orders.parquet");
      Path csv = folder.resolve("orders.csv.gz");
      ladle("copy", uri(shop), parquet, "--table", "orders").succeeded();
      assertThat(ladle("copy", uri(shop), parquet, "--table", "orders").exited(2).err())
          .contains("exists already", "--mode");
      ladle(
              "copy",
              uri(shop),
              parquet,
              "--table",
              "orders",
              "--where",
              "id > 1",
              "--mode",
              "overwrite")
          .succeeded();
      ladle("copy", parquet, csv).succeeded();
      ladle("copy", uri(shop), folder.resolve("all/${table}.jsonl"), "--tables", "*").succeeded();

      assertThat(parquet).isRegularFile();
      assertThat(InProcess.inDuckDb("SELECT sum(total::decimal(9,2)) FROM '" + csv + "'"))
          .containsExactly("20.01");
      assertThat(Files.readAllLines(folder.resolve("all/orders.jsonl"))).hasSize(3);
      assertThat(ladle("copy", parquet, folder.resolve("x"), "--save", csv).exited(2).err())
          .contains("will not write over");
    }
  }
}
