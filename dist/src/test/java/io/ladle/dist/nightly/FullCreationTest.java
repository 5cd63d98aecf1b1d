package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code "create": "full"}, judged by what the target's server then does with inserts. */
@Tag("heavy")
class FullCreationTest {

  /** A music store in MySQL's SQL, whose tables sort in no order of their keys. */
  private static final String[] STORE = {
    "CREATE TABLE Artist (Id int AUTO_INCREMENT PRIMARY KEY, Name varchar(40) NOT NULL COMMENT 'Who''s \\\\ 歌',"
        + " UNIQUE KEY ByName (Name)) COMMENT 'Makers, of (music)'",
    "CREATE TABLE Album (Id bigint unsigned AUTO_INCREMENT PRIMARY KEY, ArtistId int NOT NULL,"
        + " Title varchar(60) NOT NULL DEFAULT 'it''s, (new)', Price decimal(6,2) DEFAULT 0.99,"
        + " Live boolean DEFAULT true, Added datetime(3) DEFAULT CURRENT_TIMESTAMP(3), Notes text,"
        + " KEY ByName (Title DESC, Price), KEY Notes (Notes(20)), FULLTEXT KEY Words (Notes),"
        + " CONSTRAINT Maker FOREIGN KEY (ArtistId) REFERENCES Artist (Id) ON DELETE CASCADE)",
    "CREATE TABLE Country (Code varchar(2) PRIMARY KEY)",
    "CREATE TABLE Employee (Id int PRIMARY KEY, Boss int, Country varchar(2), CONSTRAINT Positive CHECK (Id > 0),"
        + " FOREIGN KEY (Boss) REFERENCES Employee (Id), FOREIGN KEY (Country) REFERENCES Country (Code))",
    "INSERT INTO Artist VALUES (1, 'Ann'), (7, 'Bo'), (8, 'Gone')",
    "DELETE FROM Artist WHERE Id = 8",
    "INSERT INTO Album (Id, ArtistId) VALUES (3, 1), (4, 7)",
    "INSERT INTO Country VALUES ('se')",
    "INSERT INTO Employee VALUES (2, NULL, 'se'), (1, 2, NULL)"
  };

  private static final String ALL = "\"tables\": \"*\"";
  private static final String EACH = "\"table\": \"${table}\", \"create\": \"full\"";

  private final InProcess ladle = new InProcess();

  private JobReport copy(TestDatabase from, String source, TestDatabase to, String sink) {
    return ladle.run(Jobs.job(Jobs.jdbc(from, source), Jobs.jdbc(to, sink)));
  }

  /** Names in backticks are columns. A table's name is folded, except on the way within MySQL. */
  private static String in(TestDatabase database, String sql) {
    return database.url().contains("postgres") ? sql.replace('`', '"') : sql;
  }

  private static List<String> column(TestDatabase database, String query) throws SQLException {
    return InProcess.column(database.connect(), in(database, query));
  }

  private static void refuses(TestDatabase database, String statement, String why) {
    assertThatThrownBy(() -> database.execute(in(database, statement)))
        .rootCause()
        .message()
        .containsIgnoringCase(why);
  }

  private static void behavesAsTheStore(TestDatabase copy, UnaryOperator<String> names)
      throws SQLException {
    copy.execute(
        in(copy, names.apply("INSERT INTO Artist (`Name`) VALUES ('Cy')")),
        in(copy, names.apply("INSERT INTO Album (`ArtistId`) VALUES (9)")),
        in(copy, names.apply("DELETE FROM Artist WHERE `Id` = 7")));
    assertThat(
            column(
                copy,
                names.apply(
                    "SELECT concat_ws('|', `Id`, `ArtistId`, `Title`, `Price`) FROM Album"
                        + " WHERE `Live` = 1 AND `Added` IS NOT NULL ORDER BY `Id`")))
        .containsExactly("3|1|it's, (new)|0.99", "5|9|it's, (new)|0.99");
    refuses(copy, names.apply("INSERT INTO Artist (`Name`) VALUES ('Ann')"), "duplicate");
    refuses(copy, names.apply("INSERT INTO Album (`ArtistId`) VALUES (99)"), "Maker");
    refuses(copy, names.apply("INSERT INTO Employee VALUES (3, 99, NULL)"), "foreign key");
    refuses(copy, names.apply("INSERT INTO Employee VALUES (3, 1, 'no')"), "foreign key");
  }

  private static Set<String> indexes(TestDatabase database, String table) throws SQLException {
    Map<String, String> columns = new HashMap<>();
    try (Connection connection = database.connect();
        ResultSet rows =
            connection
                .getMetaData()
                .getIndexInfo(connection.getCatalog(), null, table, false, true)) {
      while (rows.next()) {
        columns.merge(
            rows.getString("INDEX_NAME"),
            rows.getString("COLUMN_NAME").replace("\"", ""),
            (some, next) -> some + "," + next);
      }
    }
    return Set.copyOf(columns.values());
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aDatabaseGoesToPostgresAndBack(String server) throws Exception {
    try (TestDatabase store = InProcess.database(server);
        TestDatabase there = TestDatabase.postgres();
        TestDatabase back = InProcess.database(server)) {
      store.execute(STORE);
      assertThat(copy(store, ALL, there, EACH).warnings())
          .containsExactly(
              "Album: Not carried over: the index \"Words\".",
              "Employee: Not carried over: the constraint \"Positive\".");
      assertThat(copy(there, ALL, back, EACH).warnings()).isEmpty();
      for (TestDatabase copy : List.of(there, back)) {
        behavesAsTheStore(copy, FullCreationTest::foldTables);
        assertThat(indexes(copy, "album"))
            .containsExactlyInAnyOrder("Id", "ArtistId", "Title,Price", "Notes");
      }
      assertThat(
              column(
                  back,
                  "SELECT concat(table_comment, '|', column_comment) FROM information_schema.tables"
                      + " JOIN information_schema.columns USING (table_schema, table_name)"
                      + " WHERE table_schema = database() AND column_name = 'Name'"))
          .containsExactly("Makers, of (music)|Who's \\ 歌");
    }
  }

  @Test
  void aDatabaseKeepsItsDefinitionOnTheWayThroughH2() throws Exception {
    try (TestDatabase store = InProcess.database("mysql");
        TestDatabase postgres = TestDatabase.postgres();
        TestDatabase mysql = InProcess.database("mysql");
        Connection h2 = DriverManager.getConnection("jdbc:h2:mem:through")) {
      String inH2 = "{\"type\": \"jdbc\", \"url\": \"" + h2.getMetaData().getURL() + "\", %s}";
      store.execute(STORE);
      ladle.run(Jobs.job(Jobs.jdbc(store, ALL), inH2.formatted(EACH)));

      for (TestDatabase copy : List.of(postgres, mysql)) {
        assertThat(ladle.run(Jobs.job(inH2.formatted(ALL), Jobs.jdbc(copy, EACH))).warnings())
            .isEmpty();
      }
      behavesAsTheStore(postgres, FullCreationTest::foldTables);
      behavesAsTheStore(mysql, FullCreationTest::upperTables);
    }
  }

  private static String upperTables(String sql) {
    return sql.replaceFirst(" Artist ", " ARTIST ")
        .replace(" Album", " ALBUM")
        .replace(" Employee", " EMPLOYEE");
  }

  private static String foldTables(String sql) {
    return sql.replaceFirst(" Artist ", " artist ")
        .replace(" Album", " album")
        .replace(" Employee", " employee");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void withinMySqlChecksCollationsAndAllIndexesGoToo(String server) throws Exception {
    try (TestDatabase store = InProcess.database(server);
        TestDatabase copy = InProcess.database(server)) {
      store.execute(STORE);
      store.execute("INSERT INTO Employee VALUES (5, 1, 'SE')");
      assertThat(copy(store, ALL, copy, EACH).warnings()).isEmpty();
      behavesAsTheStore(copy, sql -> sql);
      refuses(copy, "INSERT INTO Employee VALUES (-1, NULL, NULL)", "Positive");
      refuses(copy, "INSERT INTO Artist (Name) VALUES ('ANN')", "duplicate");
      assertThat(column(copy, "SELECT Id FROM Album WHERE MATCH (Notes) AGAINST ('word')"))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"atomic, ''", "staged, ''", "atomic, ', \"incremental\": \"id\"'"})
  void withinPostgresTheCatalogueIsTheSame(String commit, String incremental) throws Exception {
    try (TestDatabase from = TestDatabase.postgres();
        TestDatabase to = TestDatabase.postgres()) {
      from.execute(
          """
          CREATE TABLE a (id int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY,
            "x USING (y)" text COLLATE "C" DEFAULT lower('A''B'), tags int[] DEFAULT '{1}', b int,
            n int DEFAULT -1 CHECK (n < 5), at timestamptz DEFAULT now(), UNIQUE (b, n) DEFERRABLE);
          CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a ON DELETE SET NULL);
          CREATE INDEX "i ON" ON a (lower("x USING (y)") DESC) WHERE n > 0;
          CREATE INDEX ON a USING gin (tags);
          COMMENT ON TABLE a IS 'it''s'; COMMENT ON COLUMN a.n IS 'a\\b';
          INSERT INTO a (b) VALUES (1), (99); INSERT INTO b VALUES (1, 10);
          ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b DEFERRABLE INITIALLY DEFERRED NOT VALID""");
      assertThat(
              copy(from, ALL + incremental, to, EACH + ", \"commit\": \"" + commit + "\"")
                  .warnings())
          .isEmpty();
      String catalogue =
          """
          SELECT indexdef FROM pg_indexes WHERE tablename IN ('a', 'b')
          UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
            WHERE conrelid IN ('a'::regclass, 'b'::regclass)
          UNION ALL SELECT concat_ws('|', column_name, column_default, collation_name, identity_generation)
            FROM information_schema.columns WHERE table_name = 'a'
          UNION ALL SELECT description FROM pg_description WHERE objoid = 'a'::regclass""";
      assertThat(column(to, catalogue))
          .containsExactlyInAnyOrderElementsOf(column(from, catalogue));
      assertThat(column(to, "INSERT INTO a DEFAULT VALUES RETURNING id")).containsExactly("20");
    }
  }

  @Test
  void whatCannotBeCarriedOverIsListedAndThePlanChangesNothing() throws Exception {
    try (TestDatabase from = TestDatabase.oldPostgres();
        TestDatabase to = TestDatabase.postgres()) {
      from.execute(
          """
          CREATE FUNCTION own() RETURNS int AS 'SELECT 1' LANGUAGE sql;
          CREATE TABLE other (id int PRIMARY KEY);
          CREATE TABLE t (id serial PRIMARY KEY, a int DEFAULT own(), old int UNIQUE CHECK (old > 0),
            secret text UNIQUE DEFAULT 'x', gone int UNIQUE, other int REFERENCES other);
          INSERT INTO t (old, secret) VALUES (1, 'a'), (2, 'b')""");
      String transforms =
          """
          , "transforms": [{"type": "rename", "columns": {"old": "new"}},
            {"type": "mask", "columns": "secret"}, {"type": "drop", "columns": "gone"}]""";
      String job =
          Jobs.job(
              Jobs.jdbc(from, "\"table\": \"t\""),
              Jobs.jdbc(to, "\"table\": \"t\", \"create\": \"full\"") + transforms);
      List<String> planned = ladle.engine().plan(ladle.engine().parse(job)).warnings();
      assertThat(column(to, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
          .isEmpty();
      assertThat(ladle.run(job).warnings()).isEqualTo(planned).hasSize(6);
      assertThat(String.join("\n", planned))
          .contains("default of \"a\"", "own() does not exist", "t_old_check", "t_secret_key")
          .contains("default of \"secret\"", "t_gone_key", "does not copy public.other");
      refuses(to, "INSERT INTO t (new) VALUES (1)", "t_old_key");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void rowsThatBreakAKeyLeaveNothingAndATableThatIsLeftEmptyIsFinished(String server)
      throws Exception {
    try (TestDatabase from = TestDatabase.mysql();
        TestDatabase to = InProcess.database(server)) {
      from.execute(
          "CREATE TABLE z (id int PRIMARY KEY)",
          "CREATE TABLE c (id int PRIMARY KEY, z int, CONSTRAINT up FOREIGN KEY (z) REFERENCES z (id))",
          "INSERT INTO z VALUES (5)",
          "INSERT INTO c VALUES (1, 5)");
      assertThatThrownBy(() -> copy(from, ALL + ", \"where\": \"id < 5\"", to, EACH))
          .hasMessageContainingAll("up", "No table was changed")
          .message()
          .doesNotContain("ladle_");
      assertThat(tables(to)).isSubsetOf("ladle_runs");
      to.execute(
          "CREATE TABLE z (id int PRIMARY KEY)", "CREATE TABLE c (id int PRIMARY KEY, z int)");
      copy(from, ALL, to, EACH);
      refuses(to, "INSERT INTO c VALUES (2, 6)", "foreign key");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void postgresTypesThatMySqlCannotIndexOrJoinStillGetTheirKeys(String server) throws Exception {
    try (TestDatabase from = TestDatabase.postgres();
        TestDatabase to = InProcess.database(server)) {
      from.execute(
          """
          CREATE TABLE users (id bigserial PRIMARY KEY, email text UNIQUE, state text DEFAULT 'né\\😀',
            ok boolean DEFAULT true, seen timestamptz DEFAULT now(), token uuid DEFAULT gen_random_uuid());
          CREATE TABLE posts (id serial PRIMARY KEY, author int REFERENCES users, mail text REFERENCES users (email));
          CREATE INDEX ON users (state, id);
          INSERT INTO users (email) VALUES ('a'), ('A'); INSERT INTO posts VALUES (0, 1, 'A')""");
      assertThat(copy(from, ALL, to, EACH).warnings()).isEmpty();
      to.execute("INSERT INTO users (email) VALUES ('b')");
      assertThat(
              column(
                  to,
                  "SELECT concat_ws('|', id, state, ok, length(token), seen > utc_timestamp() - INTERVAL 5 MINUTE) FROM users WHERE email = 'b'"))
          .containsExactly("3|né\\😀|1|36|1");
      assertThat(column(to, "SELECT id FROM posts")).containsExactly("0");
      refuses(to, "INSERT INTO users (email) VALUES ('A')", "duplicate");
      refuses(to, "INSERT INTO posts (author) VALUES (9)", "foreign key");
      refuses(to, "INSERT INTO posts (mail) VALUES ('B')", "foreign key");
    }
  }

  private static List<String> tables(TestDatabase database) throws SQLException {
    return column(
        database,
        "SELECT table_name FROM information_schema.tables WHERE table_schema = "
            + (database.url().contains("postgres") ? "current_schema()" : "database()"));
  }

  private static String way(JobReport report) {
    JobReport one = report.tables().isEmpty() ? report : report.tables().get(0);
    return String.valueOf(one.sink().facts().get("way"));
  }

  @ParameterizedTest
  @CsvSource({"mysql, append", "mariadb, mirror"})
  void newMySqlTablesGetTheirKeysAfterTheirRowsAndAppearTogether(String server, String mode)
      throws Exception {
    try (TestDatabase store = InProcess.database(server);
        TestDatabase copy = InProcess.database(server);
        TestDatabase staged = InProcess.database(server)) {
      store.execute(STORE);
      String sink = EACH + ", \"mode\": \"" + mode + "\"";

      assertThat(way(copy(store, ALL, copy, sink))).isEqualTo("load, index, rename");
      assertThat(
              way(
                  copy(
                      store,
                      "\"table\": \"Artist\"",
                      copy,
                      "\"table\": \"one\", \"create\": \"full\"")))
          .isEqualTo("load, index, rename");
      assertThat(way(copy(store, ALL, staged, sink + ", \"after\": \"SELECT 1\"")))
          .startsWith("staging");

      assertThat(tables(copy))
          .containsExactlyInAnyOrder("Album", "Artist", "Country", "Employee", "one", "ladle_runs");
      refuses(copy, "INSERT INTO one (Name) VALUES ('Ann')", "duplicate");
      behavesAsTheStore(copy, sql -> sql);
      behavesAsTheStore(staged, sql -> sql);
    }
  }

  @Test
  void withinH2TheCopyBehavesAsItsSourceAndAFailureLeavesNothing() throws Exception {
    String job =
        """
        {"source": {"type": "jdbc", "url": "jdbc:h2:mem:full", "tables": "public.*"%s},
         "sink": {"type": "jdbc", "url": "jdbc:h2:mem:full", "table": "copies.${table}", "create": "full"}}""";
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:full");
        Statement sql = h2.createStatement()) {
      sql.execute(
          """
          CREATE SCHEMA copies;
          CREATE TABLE a (id int GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 5) PRIMARY KEY,
            name varchar_ignorecase(9) DEFAULT 'it''s' COMMENT 'Who', twice int AS id * 2,
            seen timestamp ON UPDATE LOCALTIMESTAMP, CONSTRAINT once UNIQUE (name));
          CREATE TABLE z (id int PRIMARY KEY, a int, n int, CONSTRAINT positive CHECK (n > 0),
            CONSTRAINT up FOREIGN KEY (a) REFERENCES a ON DELETE CASCADE);
          CREATE INDEX down ON z (n DESC, id);
          COMMENT ON TABLE a IS 'Makers';
          INSERT INTO a (name) VALUES ('Ann');
          INSERT INTO z VALUES (1, 10, 3)""");

      assertThatThrownBy(() -> ladle.run(job.formatted(", \"where\": \"id < 5\"")))
          .hasMessageContaining("UP");
      assertThat(
              inH2(
                  "SELECT table_name FROM information_schema.tables WHERE table_schema = 'COPIES'"))
          .containsExactly("LADLE_RUNS");

      assertThat(ladle.run(job.formatted("")).warnings())
          .containsExactlyInAnyOrder(
              "A: Not carried over: the ON UPDATE of \"SEEN\".",
              "A: Not carried over: the expression that generates \"TWICE\".");
      sql.execute("INSERT INTO copies.a DEFAULT VALUES");
      assertThat(inH2("SELECT id || name FROM copies.a ORDER BY id"))
          .containsExactly("10Ann", "15it's");
      assertThatThrownBy(() -> sql.execute("INSERT INTO copies.a (name) VALUES ('ANN')"))
          .hasMessageContaining("ONCE");
      assertThatThrownBy(() -> sql.execute("INSERT INTO copies.z VALUES (2, 10, 0)"))
          .hasMessageContaining("POSITIVE");
      sql.execute("DELETE FROM copies.a WHERE id = 10");
      assertThat(inH2("SELECT id FROM copies.z")).isEmpty();
      assertThat(
              inH2(
                  """
                  SELECT column_name || ordering_specification FROM information_schema.index_columns
                  WHERE table_schema = 'COPIES' AND index_name = 'DOWN'
                  UNION ALL SELECT remarks FROM information_schema.columns WHERE table_schema = 'COPIES' AND remarks > ''
                  UNION ALL SELECT remarks FROM information_schema.tables WHERE table_schema = 'COPIES' AND remarks > ''"""))
          .containsExactlyInAnyOrder("NDESC", "IDASC", "Who", "Makers");
    }
  }

  private static List<String> inH2(String query) throws SQLException {
    return InProcess.column(DriverManager.getConnection("jdbc:h2:mem:full"), query);
  }

  @Test
  void aFileGivesNoDefinition(@TempDir Path folder) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute("CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 7)");
      String files = Jobs.file(folder + "/t", "parquet");
      ladle.run(Jobs.job(Jobs.jdbc(database, "\"table\": \"t\""), files));
      JobReport report =
          ladle.run(Jobs.job(files, Jobs.jdbc(database, "\"table\": \"u\", \"create\": \"full\"")));
      assertThat(report.warnings()).singleElement().asString().contains("the source has none");
      assertThat(column(database, "INSERT INTO u VALUES (1) RETURNING n")).containsOnlyNulls();
    }
  }
}
