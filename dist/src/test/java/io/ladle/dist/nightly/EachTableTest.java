package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.plan.Cancellation;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with keys of their own, and runs of only some. */
@Tag("slow")
class EachTableTest {

  private static final String EACH =
      """
      "tables": {"include": ["orders", "people", "kinds"], "each": {
        "orders": {"incremental": "id", "where": "total > 0"},
        "PEOPLE": {"incremental": "version", "columns": ["id", "version", "email"],
          "transforms": [{"type": "rename", "columns": {"email": "mail"}}], "sink": {"mode": "%s"}},
        "k*": {"sink": {"mode": "overwrite"}}}}""";

  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  private static TestDatabase shop(String server) {
    TestDatabase shop = InProcess.database(server);
    shop.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, total int)",
        "CREATE TABLE people (id int PRIMARY KEY, version int, email varchar(9), secret varchar(9))",
        "CREATE TABLE kinds (name varchar(9))",
        "INSERT INTO orders VALUES (1, 10), (2, 0)",
        "INSERT INTO people VALUES (1, 1, 'a', 's'), (2, 2, 'b', 's')",
        "INSERT INTO kinds VALUES ('old')");
    return shop;
  }

  private static void change(TestDatabase shop) {
    shop.execute(
        "INSERT INTO orders VALUES (3, 30)",
        "UPDATE people SET version = 3, email = 'c' WHERE id = 1",
        "UPDATE kinds SET name = 'new'");
  }

  private JobSpec toTables(TestDatabase shop, String sourceKeys) {
    return ladle
        .engine()
        .parse(
            Jobs.job(
                Jobs.jdbc(shop, sourceKeys),
                Jobs.jdbc(shop, "\"table\": \"${table}_to\", \"create\": true")));
  }

  private static List<String> copied(TestDatabase shop) throws SQLException {
    return InProcess.column(
        shop.connect(),
        "SELECT concat('order ', id) FROM orders_to UNION ALL SELECT concat('mail ', mail) FROM people_to UNION ALL SELECT name FROM kinds_to");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void tablesOfSeveralModesLandInOneCommit(String server) throws Exception {
    try (TestDatabase shop = shop(server)) {
      JobSpec job = toTables(shop, EACH.formatted("upsert"));
      ladle.engine().run(job);
      change(shop);
      shop.execute("ALTER TABLE people_to ADD CONSTRAINT no_c CHECK (mail <> 'c')");

      assertThatThrownBy(() -> ladle.engine().run(job)).hasMessageContaining("no_c");
      assertThat(copied(shop)).containsExactlyInAnyOrder("order 1", "mail a", "mail b", "old");

      shop.execute("ALTER TABLE people_to DROP CONSTRAINT no_c");
      assertThat(ladle.engine().run(job).rowsWritten()).isEqualTo(3);
      assertThat(copied(shop))
          .containsExactlyInAnyOrder("order 1", "order 3", "mail c", "mail b", "new");
      assertThat(ladle.engine().verify(job, progress -> {}, new Cancellation()))
          .hasSize(3)
          .allMatch(Verdict::equal);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void foldersAreAppendedMergedAndOverwrittenInOneJob(boolean state) throws Exception {
    try (TestDatabase shop = shop("postgres")) {
      String sink =
          "{\"type\": \"file\", \"path\": \"%s/${table}\", \"mode\": \"append\"}".formatted(folder);
      String job =
          Jobs.job(
              Jobs.jdbc(shop, EACH.formatted("merge")),
              sink + (state ? ", \"state\": \"" + folder + "/state\"" : ""));
      ladle.run(job);
      change(shop);

      ladle.run(job);

      assertThat(
              InProcess.inDuckDb(
                  "SELECT id::text FROM '%s/orders/part-*.parquet' UNION ALL SELECT mail FROM '%1$s/people/part-*.parquet' UNION ALL FROM '%1$s/kinds/part-*.parquet'"
                      .formatted(folder)))
          .containsExactlyInAnyOrder("1", "3", "b", "c", "new");
    }
  }

  @Test
  void onlyRunsOrRefreshesSomeTablesAndTheOthersKeepTheirPositions() throws Exception {
    try (TestDatabase shop = shop("postgres")) {
      JobSpec job = toTables(shop, EACH.formatted("upsert"));
      ladle.engine().run(job);
      change(shop);
      shop.execute("DELETE FROM people WHERE id = 2");

      ladle.engine().run(job.withOnly(List.of("people")).withFullRefresh(true));
      assertThat(copied(shop)).containsExactlyInAnyOrder("order 1", "mail c", "old");

      assertThat(ladle.engine().run(job.withOnly(List.of("o*", "kinds"))).tables())
          .map(table -> table.name() + " " + table.rowsWritten())
          .containsExactly("kinds 1", "orders 1");
      assertThatThrownBy(() -> ladle.engine().run(job.withOnly(List.of("peple"))))
          .isInstanceOf(InvalidJobException.class)
          .hasMessageContainingAll("--only", "did you mean people?");
    }
  }

  @Test
  void aTableWithNoCursorIsNotAppendedAgainUnasked() {
    try (TestDatabase shop = shop("postgres")) {
      JobSpec job =
          toTables(
              shop,
              "\"incremental\": \"id\", \"tables\": {\"include\": [\"orders\", \"kinds\"], \"each\": {\"kinds\": {\"incremental\": false}}}");
      assertThat(ladle.engine().run(job).rowsWritten()).isEqualTo(3);

      assertThatThrownBy(() -> ladle.engine().run(job))
          .hasMessageContainingAll("table kinds", "add its rows again");
    }
  }

  @Test
  void ownTransformsLiftNoMaskOfTheJobs() {
    try (TestDatabase shop = shop("postgres")) {
      String hash = "{\"type\": \"hash\", \"columns\": \"secret\", \"salt\": \"%s\"}";
      String job =
          Jobs.job(
              Jobs.jdbc(
                  shop,
                  "\"tables\": {\"include\": \"people\", \"each\": {\"people\": {\"transforms\": [OWN]}}}"),
              Jobs.file(folder + "/${table}", "csv")
                  + ", \"transforms\": ["
                  + hash.formatted("the key of the whole job")
                  + "]");

      assertThatThrownBy(() -> ladle.run(job.replace("OWN", "")))
          .hasMessageContaining("hides \"secret\"");

      JobSpec own =
          ladle.engine().parse(job.replace("OWN", hash.formatted("the key of this one table")));
      assertThat(ladle.engine().plan(own).transforms().get(0).options()).doesNotContainKey("salt");
      assertThat(ladle.engine().run(own).rowsWritten()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "ordrs": {}|$.source.tables.each.ordrs: none of the job's tables matches "ordrs"; did you mean orders?
          "o*": {}, "*s": {}|means public.orders, as "o*" does
          "orders": {"wher": "1"}|$.source.tables.each.orders.wher: unknown key
          "orders": {"password": "other"}|$.source.tables.each.orders.password: cannot differ
          "orders": {"sink": {"commit": "direct"}}|$.source.tables.each.orders.sink.commit: cannot differ
          "orders": {"sink": {"table": "kinds_to", "mode": "overwrite"}}|would go to the same place
          "orders": []|expected an object
          """)
  void aFaultIsNamedByItsPath(String entries, String fault) {
    try (TestDatabase shop = shop("postgres")) {
      assertThatThrownBy(
              () -> ladle.engine().run(toTables(shop, "\"tables\": {\"each\": {" + entries + "}}")))
          .isInstanceOf(InvalidJobException.class)
          .hasMessageContaining(fault);
    }
  }
}
