package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads at the limits of a row's width, a key's width, and what an account may see. */
@ParameterizedClass
@ValueSource(strings = {"mysql", "mariadb"})
final class LoadLimitsTest {

  private final Jobs jobs;
  private final String name;
  @TempDir Path folder;

  LoadLimitsTest(String server) {
    jobs = new Jobs(server.equals("mysql") ? TestDatabase.mysql() : TestDatabase.mariadb());
    name = jobs.database().name();
  }

  @AfterEach
  void drop() throws SQLException {
    jobs.execute("DROP DATABASE IF EXISTS " + name + "_far", "DROP USER IF EXISTS " + name);
    jobs.close();
  }

  private Map<String, Object> csv(String text) throws IOException {
    return new HashMap<>(Jobs.file(Files.writeString(folder.resolve("in.csv"), text), "csv"));
  }

  private Map<String, Object> limited(Map<String, ?> keys) {
    Map<String, Object> all = jobs.jdbc(keys);
    all.putAll(Map.of("user", name, "password", "limited"));
    return all;
  }

  private void createAccount(String rights) throws SQLException {
    jobs.execute(
        "CREATE USER " + name + " IDENTIFIED BY 'limited'",
        "GRANT " + rights + " ON " + name + ".* TO " + name);
  }

  private static String way(Map<String, ?> source, Map<String, ?> sink) {
    return Jobs.run(source, sink).sink().facts().getOrDefault("way", "");
  }

  @Test
  void onlyANewTableWithNoPositionIsRenamedAndOnlyWithTheGrant() throws IOException, SQLException {
    createAccount("CREATE, DROP, SELECT, INSERT, UPDATE, DELETE");
    Map<String, Object> input = csv("id\n1\n2\n");
    Map<String, Object> cursor =
        jobs.jdbc(Map.of("table", "t", "incremental", Map.of("column", "n")));

    assertThat(way(input, jobs.jdbc(Map.of("table", "t", "create", true, "key", "id"))))
        .isEqualTo("load, index, rename");
    assertThat(way(input, limited(Map.of("table", "unaltered", "create", true))))
        .isEqualTo("one transaction, because the account may not rename tables, which takes ALTER");
    jobs.execute("ALTER TABLE t ADD n INT NOT NULL DEFAULT 7");
    assertThat(way(csv("id\n3\n"), jobs.jdbc(Map.of("table", "t", "mode", "overwrite"))))
        .isEqualTo("one transaction");
    assertThat(way(cursor, jobs.jdbc(Map.of("table", "nightly", "create", true))))
        .isEqualTo("one transaction, because a position must move with the rows");

    assertThat(jobs.texts("SELECT id FROM unaltered UNION ALL SELECT CONCAT(id, n) FROM nightly"))
        .containsExactlyInAnyOrder("1", "2", "37");
    assertThat(jobs.texts("SHOW TABLES"))
        .containsExactlyInAnyOrder("t", "unaltered", "nightly", "ladle_runs", "ladle_positions");
  }

  @Test
  void overwriteNeverChangesAChildThatTheAccountCannotSee() throws IOException, SQLException {
    String child =
        "CREATE TABLE %1$s_far.%2$s (id INT, FOREIGN KEY (id) REFERENCES %1$s.t (id) %3$s)";
    jobs.execute(
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "INSERT INTO t VALUES (1), (2)",
        "CREATE DATABASE " + name + "_far",
        child.formatted(name, "follows", "ON DELETE CASCADE"),
        "INSERT INTO " + name + "_far.follows VALUES (1)");
    createAccount("ALL");
    Map<String, Object> input = csv("id\n1\n3\n");
    Map<String, String> overwrite = Map.of("table", "t", "mode", "overwrite");

    assertThatThrownBy(() -> Jobs.run(input, jobs.jdbc(overwrite)))
        .hasMessageContaining("_far.follows");
    for (String commit : List.of("atomic", "direct")) {
      Jobs.run(input, limited(Map.of("table", "t", "mode", "overwrite", "commit", commit)));
      assertThat(jobs.texts("SELECT id FROM t")).containsExactly("1", "3");
      assertThat(jobs.texts("SELECT id FROM " + name + "_far.follows")).containsExactly("1");
    }

    assertThatThrownBy(() -> Jobs.run(csv("id\n4\n"), limited(overwrite)))
        .hasMessageContaining("the input lacks rows that another table references");
    assertThat(jobs.texts("SELECT id FROM t")).containsExactly("1", "3");

    jobs.execute(
        child.formatted(name, "holds", ""), "INSERT INTO " + name + "_far.holds VALUES (3)");
    assertThatThrownBy(() -> Jobs.run(csv("id\n1\n"), limited(overwrite)))
        .hasMessageContaining("foreign key");
    assertThat(jobs.texts("SELECT id FROM t")).containsExactly("1", "3");
  }

  @Test
  void overwriteFindsOneReferencedRowAmongManyThatGo() throws IOException, SQLException {
    String values =
        IntStream.rangeClosed(1, 1500)
            .mapToObj(i -> "(" + i + ", 'k')")
            .collect(Collectors.joining(","));
    jobs.execute(
        "CREATE TABLE t (id INT UNSIGNED AUTO_INCREMENT, k VARCHAR(3) CHARSET latin1, PRIMARY KEY (id, k))",
        "INSERT INTO t VALUES " + values,
        "CREATE DATABASE " + name + "_far",
        "CREATE TABLE %1$s_far.c (id INT UNSIGNED, k VARCHAR(3) CHARSET latin1, FOREIGN KEY (id, k) REFERENCES %1$s.t (id, k) ON DELETE CASCADE)"
            .formatted(name),
        "INSERT INTO " + name + "_far.c VALUES (1499, 'k')");
    createAccount("ALL");
    Map<String, Object> sink = limited(Map.of("table", "t", "mode", "overwrite"));

    assertThatThrownBy(() -> Jobs.run(csv("id,k\n1,k\n"), sink))
        .hasMessageContaining("use the mode upsert");
    assertThat(jobs.texts("SELECT SUM(id) FROM t")).containsExactly("1125750");
    Jobs.run(csv("id,k\n1499,k\n"), sink);

    assertThat(jobs.texts("SELECT id FROM t JOIN " + name + "_far.c USING (id, k)"))
        .containsExactly("1499");
    assertThat(jobs.texts("SELECT id FROM t")).containsExactly("1499");
  }

  @Test
  void aDirectOverwriteRefusesAViewThatItCannotSeeThroughAndAnotherAddress() throws SQLException {
    jobs.execute(
        "CREATE TABLE t AS SELECT 1 id",
        "CREATE VIEW v AS SELECT id FROM t",
        "CREATE DATABASE " + name + "_far",
        "CREATE TABLE " + name + "_far.t AS SELECT 2 id",
        "CREATE VIEW " + name + "_far.harmless AS SELECT id FROM " + name + "_far.t");
    createAccount("SELECT");
    Map<String, Object> sink =
        jobs.jdbc(Map.of("table", "t", "mode", "overwrite", "commit", "direct"));
    Map<String, Object> far = jobs.table(name + ".t");
    far.put("url", jobs.database().url().replace(name, name + "_far"));

    for (Map<String, Object> source : List.of(limited(Map.of("table", "v")), far)) {
      assertThatThrownBy(() -> Jobs.run(source, sink))
          .hasMessageContaining("before the source has read it");
    }
    assertThat(jobs.texts("SELECT id FROM t")).containsExactly("1");

    far.put("table", "harmless");
    Jobs.run(far, sink);
    assertThat(jobs.texts("SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void aNewKeyOfLongStringsFitsAnIndex() throws IOException, SQLException {
    int table = 0;
    for (List<String> types :
        List.of(
            List.of("string", "string(500)", "int64"),
            List.of("string(500)", "string(500)", "string(700)"),
            List.of("string", "string", "string"))) {
      Map<String, Object> input = csv("a,b,c\n" + "a".repeat(250) + "," + "b".repeat(250) + ",1\n");
      input.put("types", Map.of("a", types.get(0), "b", types.get(1), "c", types.get(2)));

      Jobs.run(
          input,
          jobs.jdbc(Map.of("table", "t" + table, "create", true, "key", List.of("a", "b", "c"))));

      assertThat(jobs.texts("SELECT LENGTH(CONCAT(a, b, c)) FROM t" + table++))
          .containsExactly("501");
    }
    assertThat(
            jobs.texts(
                "SELECT column_type FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't0' AND column_name = 'b'"))
        .containsExactly("varchar(500)");
  }

  @Test
  void anUpsertTellsApartKeysThatDifferOnlyAtTheirEnds() throws IOException, SQLException {
    jobs.execute("CREATE TABLE t (k VARCHAR(3000) PRIMARY KEY, v INT) CHARACTER SET latin1");

    Jobs.run(
        csv("k,v\n%1$sa,1\n%1$sb,2\n%1$sa,3\n".formatted("k".repeat(2999))),
        jobs.jdbc(Map.of("table", "t", "mode", "upsert")));

    assertThat(jobs.texts("SELECT v FROM t")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void aTableAsWideAsARowCanBeIsLoadedAtomically() throws IOException, SQLException {
    String many = IntStream.range(0, 31).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
    jobs.execute(
        "CREATE TABLE wide (id INT PRIMARY KEY, v VARCHAR(65528)) CHARACTER SET latin1",
        "CREATE TABLE paged (id INT PRIMARY KEY, %s CHAR(255) NOT NULL, v CHAR(195) NOT NULL) CHARACTER SET latin1"
            .formatted(many.replace(",", " CHAR(255) NOT NULL, ")));
    Map<String, Object> upsert = jobs.jdbc(Map.of("table", "wide", "mode", "upsert"));

    Jobs.run(csv("id,v\n1," + "é".repeat(65_528) + "\n"), upsert);
    assertThatThrownBy(() -> Jobs.run(csv("id,v\n1," + "x".repeat(65_528) + " \n"), upsert))
        .hasMessageContaining("line 2");
    Jobs.run(
        csv("id," + many + ",v\n1," + ("é".repeat(255) + ",").repeat(31) + "x\n"),
        jobs.jdbc(Map.of("table", "paged", "commit", "staged")));

    assertThat(jobs.texts("SELECT HEX(v) = REPEAT('E9', 65528) FROM wide")).containsExactly("1");
    assertThat(jobs.texts("SELECT HEX(c0) = REPEAT('E9', 255) FROM paged")).containsExactly("1");
  }

  @Test
  void keysThatOnlyTheCollationTakesForEqualAreBadRows() throws IOException, SQLException {
    jobs.execute(
        "CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT) CHARACTER SET utf8mb4");
    Map<String, Object> upsert = jobs.jdbc(Map.of("table", "t", "mode", "upsert"));

    Jobs.run(csv("k,v\na,1\na,2\n"), upsert);
    for (String other : List.of("A", "a ", "á")) {
      assertThatThrownBy(() -> Jobs.run(csv("k,v\na,3\n" + other + ",4\n"), upsert))
          .hasMessageContainingAll("line 3", "collation");
    }

    assertThat(jobs.texts("SELECT CONCAT(k, v) FROM t")).containsExactly("a2");
  }
}
