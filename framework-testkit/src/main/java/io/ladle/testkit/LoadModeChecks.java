package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.job.JobReport;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of the {@link LoadingContract} on modes, columns and new tables. */
interface LoadModeChecks extends LoadChecks {
  String KEYED = "CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(20))";

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void appendKeepsOldRowsAndEqualNewOnes(String commit) throws Exception {
    db().execute("CREATE TABLE $T (id INT, v VARCHAR(20))", "INSERT INTO $T VALUES (1, 'old')");

    JobReport report = db().csv("id,v\n1,a\n1,a\n", "id,v\n2,\n", "id,v\n").load("commit", commit);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|old", "1|a", "1|a", "2|null");
    assertThat(report.rowsWritten()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void overwriteReplacesTheRowsAndKeepsTheConstraints(String commit) throws Exception {
    db().execute(KEYED, "INSERT INTO $T VALUES (1, 'old')", "INSERT INTO $T VALUES (9, 'old')");

    db().csv("id,v\n1,a\n", "id,v\n2,b\n").load("mode", "overwrite", "commit", commit);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|a", "2|b");
    assertThatThrownBy(() -> db().execute("INSERT INTO $T VALUES (1, 'again')"))
        .isInstanceOf(SQLException.class);
  }

  @Test
  default void overwriteRefusesToEmptyAnotherTableThroughItsForeignKey() throws Exception {
    db().execute(
            KEYED,
            "CREATE TABLE $T_c (id INT, FOREIGN KEY (id) REFERENCES $T (id) ON DELETE CASCADE)");

    assertThatThrownBy(() -> db().csv("id,v\n1,a\n").load("mode", "overwrite"))
        .hasMessageContaining("ON DELETE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void upsertTakesTheLastRowOfAKeyAndKeepsColumnsThatTheInputLacks(String commit)
      throws Exception {
    db().execute(
            "CREATE TABLE $T (a INT, b VARCHAR(5), v VARCHAR(20), kept INT, PRIMARY KEY (a, b))",
            "INSERT INTO $T VALUES (1, 'x', 'old', 7)",
            "INSERT INTO $T VALUES (1, 'y', 'old', 8)");

    db().csv("v,b,a\nfirst,x,1\nfirst,x,2\nlast,x,1\nlast,x,2\n")
        .load("mode", "upsert", "commit", commit);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|x|last|7", "1|y|old|8", "2|x|last|null");
  }

  @Test
  default void keysThatRiseInEachTaskAreStillMatchedAcrossTasks() throws Exception {
    db().execute("CREATE TABLE $T (a INT, b INT, v VARCHAR(8), PRIMARY KEY (a, b))");
    String head = "a,b,v\n";

    db().csv(head + "2,1,p\n3,0,p\n", head, head + "-1,5,p\n1,2,p\n").load("mode", "upsert");
    db().csv(head + "1,2,q\n2,1,q\n", head + "2,1,r\n2,2,r\n").load("mode", "upsert");
    db().csv(head + "3,0,s\n3,1,s\n3,1,t\n").load("mode", "upsert");
    db().csv(head + "4,2,u\n5,1,u\n4,2,v\n").load("mode", "upsert");
    JobReport all = db().csv(head + "-1,5,w\n").load("mode", "upsert");
    JobReport some = db().csv(head + "5,1,x\n6,1,x\n").load("mode", "update");

    assertThat(db().rows())
        .containsExactlyInAnyOrder(
            "-1|5|w", "1|2|q", "2|1|r", "2|2|r", "3|0|s", "3|1|t", "4|2|v", "5|1|x");
    assertThat(all.rowsSkipped()).isZero();
    assertThat(some.rowsSkipped()).isEqualTo(1);
  }

  @Test
  default void aLaterTaskWinsAKeyWhateverTheRowsPlaceInIt() throws Exception {
    db().execute(KEYED);

    db().csv("id,v\n2,b\n3,c\n1,early\n", "id,v\n1,late\n").load("mode", "upsert");

    assertThat(db().rows()).containsExactlyInAnyOrder("1|late", "2|b", "3|c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void updateChangesEveryRowWithTheKeyAndAddsNone(String commit) throws Exception {
    db().execute(
            "CREATE TABLE $T (id INT, v VARCHAR(20))",
            "INSERT INTO $T VALUES (1, 'old')",
            "INSERT INTO $T VALUES (1, 'old')",
            "INSERT INTO $T VALUES (2, 'old')");

    db().csv("id,v\n1,first\n3,none\n1,last\n")
        .load("mode", "update", "key", "id", "commit", commit);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|last", "1|last", "2|old");
  }

  @Test
  default void upsertByAUniqueKeyNeverChangesARowThatClashesOnAnother() throws Exception {
    db().execute(
            "CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(20) UNIQUE, n INT)",
            "INSERT INTO $T VALUES (1, 'a', 0)");

    assertThatThrownBy(() -> db().csv("id,v,n\n1,a,5\n1,b,6\n").load("mode", "upsert", "key", "v"))
        .hasMessageContaining("line 3");
    assertThat(db().rows()).containsExactly("1|a|0");
  }

  @Test
  default void upsertTakesRowsThatAreAllKey() throws Exception {
    db().execute("CREATE TABLE $T (id INT PRIMARY KEY)", "INSERT INTO $T VALUES (1)");

    db().csv("id\n1\n2\n2\n").load("mode", "upsert");
    db().csv("id\n2\n3\n").load("mode", "upsert", "commit", "direct");

    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  default void upsertNeedsAUniqueKey() throws Exception {
    db().execute("CREATE TABLE $T (id INT, v VARCHAR(20))");
    LoadBench.Job job = db().csv("id,v\n1,a\n");

    assertThatThrownBy(() -> job.load("mode", "upsert"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("no primary key");
    assertThatThrownBy(() -> job.load("mode", "upsert", "key", "id"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("unique index");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void identityDefaultAndGeneratedColumnsBehaveAsInAnInsert(String commit)
      throws Exception {
    db().execute(
            "CREATE TABLE $T (id %s PRIMARY KEY, n INT, d INT DEFAULT 7 NOT NULL, twice %s)"
                .formatted(identityColumn(), generatedColumn("n * 2")));

    db().csv("n\n1\n").load("commit", commit);
    JobReport given = db().csv("id,n,d,twice\n50,2,8,0\n").load("commit", commit);
    db().execute("INSERT INTO $T (n) VALUES (3)");

    boolean moves = dialect().loading().orElseThrow().movesCounters();
    assertThat(db().query("SELECT * FROM $T WHERE n < 3"))
        .containsExactlyInAnyOrder("1|1|7|2", "50|2|8|4");
    assertThat(db().query("SELECT n FROM $T WHERE id " + (moves ? "> 50" : "= 2")))
        .containsExactly("3");
    assertThat(given.warnings().stream().anyMatch(warning -> warning.contains("counter")))
        .isNotEqualTo(moves);
    assertThat(given.warnings()).anyMatch(warning -> warning.contains("twice"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void anUpsertByAnotherKeyLeavesIdentitiesAloneAndNumbersNewRows(String commit)
      throws Exception {
    db().execute(
            "CREATE TABLE $T (id %s PRIMARY KEY, v VARCHAR(20) UNIQUE, n INT)"
                .formatted(identityColumn()));
    db().csv("id,v,n\n0,zero,0\n7,a,0\n").load("commit", commit);

    db().csv("v,n\na,1\nb,2\n").load("mode", "upsert", "key", "v", "commit", commit);

    assertThat(db().query("SELECT * FROM $T WHERE n < 2"))
        .containsExactlyInAnyOrder("0|zero|0", "7|a|1");
    assertThat(db().query("SELECT v, n FROM $T WHERE id NOT IN (0, 7)")).containsExactly("b|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void theDatabaseDecidesWhichKeysAreEqual(String commit) throws Exception {
    db().execute(
            "CREATE TABLE $T (v VARCHAR(20) PRIMARY KEY, n INT)",
            "CREATE TABLE $T_s (v VARCHAR(20), n INT)");
    LoadBench.Job job = db().csv("v,n\ne,1\nE,2\né,3\ne ,4\nf,5\n");
    job.load("table", db().table() + "_s");

    long rejected = job.rejecting(3).load("mode", "upsert", "commit", commit).rowsRejected();

    // Where a load can tell spellings of one key apart, the first stands and the others are bad.
    List<String> kept =
        db().query("SELECT " + (rejected == 0 ? "MAX" : "MIN") + "(n) FROM $T_s GROUP BY v");
    assertThat(db().query("SELECT n FROM $T")).containsExactlyInAnyOrderElementsOf(kept);
    assertThat(rejected).isIn(0L, 5L - kept.size());
  }

  @Test
  default void onlyATrueAnswerOfNoRowsEmptiesAnOverwrittenTable() throws Exception {
    db().execute(KEYED, "INSERT INTO $T VALUES (1, 'old')");

    for (String mode : List.of("append", "upsert", "update")) {
      assertThat(db().csv("id,v\n").load("mode", mode).rowsWritten()).isZero();
    }
    for (String commit : List.of("atomic", "direct")) {
      assertThatThrownBy(() -> db().csv("id,v\n").load("mode", "overwrite", "commit", commit))
          .hasMessageContainingAll("has no rows", "empty-input");
    }
    assertThat(db().rows()).containsExactly("1|old");

    db().execute(KEYED.replace("$T", "$T_s"));
    db().from("$T_s").load("mode", "overwrite");
    assertThat(db().rows()).isEmpty();
    assertThat(db().csv("id,v\n").load("mode", "overwrite").rowsWritten()).isZero();
  }

  @Test
  default void columnsMatchInAnyOrderLetterCaseAndSpacing() throws Exception {
    db().execute("CREATE TABLE $T (id INT, first_name VARCHAR(20))");

    db().csv("First Name, ID \nAda,1\n").load();

    assertThat(db().rows()).containsExactly("1|Ada");
  }

  @Test
  default void aColumnThatEitherSideLacksIsNamedBeforeAnythingIsLoaded() throws Exception {
    db().execute("CREATE TABLE $T (id INT, amount INT NOT NULL)");

    assertThatThrownBy(() -> db().csv("id,amuont\n1,2\n").load())
        .message()
        .contains("amuont")
        .containsIgnoringCase("\"amount\"");
    assertThatThrownBy(() -> db().csv("id\n1\n").load())
        .message()
        .containsIgnoringCase("\"amount\"");
    assertThatThrownBy(() -> db().csv("id,amount,remarks\n1,2,x\n").load())
        .hasMessageContaining("\"remarks\" matches no column; every column is matched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void namesThatNeedQuotingStayNames(String commit) throws Exception {
    String table = dialect().syntax().quote(db().table() + " it's %s?");
    String header = "order,x.y,a`b,it's,p%s?,{fn x},数量\n";

    db().csv(header + "1,a,b,c,d,e,f\n")
        .load("table", table, "create", true, "key", "order", "commit", commit);
    db().csv(header + "1,A,B,C,D,E,F\n2,g,h,i,j,k,l\n")
        .load("table", table, "mode", "upsert", "commit", commit);

    assertThat(db().query("SELECT * FROM " + table))
        .containsExactlyInAnyOrder("1|A|B|C|D|E|F", "2|g|h|i|j|k|l");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void textArrivesExactlyWithAndWithoutTheBulkLoader(boolean bulk) throws Exception {
    List<String> texts =
        List.of(
            "\\N",
            "NULL",
            "a\\",
            "tab\there",
            "two\nlines\r\n",
            "'\"",
            " padded ",
            "\\.",
            "Zürich 🚲");
    String csv =
        texts.stream()
            .map(text -> '"' + text.replace("\"", "\"\"") + "\"\n")
            .collect(Collectors.joining("", "v\n", ""));

    db().csv(csv).load("create", true, "bulk", bulk);

    assertThat(db().rows()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  default void aNewTableHasTheSourcesValuesKeyAndNotNull() throws Exception {
    db().execute(
            "CREATE TABLE $T_s (id INT PRIMARY KEY, v VARCHAR(20) NOT NULL, price DECIMAL(9, 2))",
            "INSERT INTO $T_s VALUES (1, 'a', -12.25)",
            "INSERT INTO $T_s VALUES (2, 'b', NULL)");

    db().from("$T_s").load("create", true);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|a|-12.25", "2|b|null");
    assertThat(db().find(db().table()).orElseThrow().primaryKey())
        .isEqualTo(db().find(db().table() + "_s").orElseThrow().primaryKey());
    assertThatThrownBy(() -> db().execute("INSERT INTO $T VALUES (3, NULL, 0)"))
        .isInstanceOf(SQLException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  default void aFailedJobLeavesNoNewTable(String commit) throws Exception {
    assertThatThrownBy(
            () -> db().csv("id\n1\n1\n").load("create", true, "key", "id", "commit", commit))
        .hasMessageContaining("line 3");

    assertThat(db().find(db().table())).isEmpty();
  }

  @Test
  default void anAbsentTableIsNotMadeUnasked() throws Exception {
    assertThatThrownBy(() -> db().csv("id\n1\n").load()).hasMessageContaining("\"create\": true");
  }

  private Dialect dialect() {
    return fixture().dialect();
  }

  private String identityColumn() {
    return fixture().identityColumn();
  }

  private String generatedColumn(String expression) {
    return fixture().generatedColumn(expression);
  }
}
