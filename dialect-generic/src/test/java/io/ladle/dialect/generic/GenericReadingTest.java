package io.ladle.dialect.generic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.To;
import io.ladle.api.dialect.Connector;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class GenericReadingTest extends Workbench {

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void rangesHoldEachRowOnce(Vendor vendor) throws Exception {
    open(vendor, "CREATE TABLE t (code varchar(20) NOT NULL PRIMARY KEY, n int, due date)");
    List<String> lines = new ArrayList<>(List.of("code,n,due"));
    for (int i = 0; i < 200; i++) {
      String code = List.of("it's", "back\\", "é", "A").get(i % 4) + i / 4 + "\\";
      lines.add(code + "," + (i % 9 == 0 ? "" : i * i) + "," + LocalDate.EPOCH.plusDays(i));
    }
    run(csv(lines.toArray(String[]::new)), To.table(database, "t"));

    for (String by : vendor == Vendor.SQLITE ? List.of("code", "n") : List.of("code", "n", "due")) {
      From source =
          From.table(database, "t").splitBy(by).consistency(From.Jdbc.Consistency.PER_TASK);
      Path out = folder.resolve(by);
      JobReport report =
          ladle.run(ladle.job(source, To.files(out.toString()).format("csv")).tasks(4).build());

      assertThat(report.tasks()).hasSize(4).allMatch(task -> task.rows() <= 57);
      assertThat(read(From.files(out.toString())))
          .containsExactlyInAnyOrderElementsOf(lines.subList(1, lines.size()));
    }
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void namesFoldAndQuoteAsTheDatabaseDoes(Vendor vendor) throws Exception {
    open(
        vendor,
        "CREATE TABLE Plain_1 (id int)",
        "CREATE TABLE PlainX1 (other int)",
        "CREATE TABLE \"Odd \"\"Name\" (\"select\" int)",
        "INSERT INTO Plain_1 VALUES (1), (2), (3)",
        "INSERT INTO \"Odd \"\"Name\" VALUES (7)");

    assertThat(read(From.table(database, "pLAIN_1"))).containsExactly("1", "2", "3");
    assertThat(read(From.table(database, "\"Odd \"\"Name\""))).containsExactly("7");
    assertThat(tables()).containsExactlyInAnyOrder("plain_1", "plainx1", "\"odd \"\"name\"");
    JobSpec job = ladle.job(From.table(database, "plain_1"), To.files(folder + "/out")).build();
    assertThat(ladle.preview(job, 2).rows()).hasSize(2);
  }

  @Test
  void aReaderKeepsItsStateWhileAnotherConnectionWrites() throws Exception {
    open(Vendor.DUCKDB, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
    Connection writer = connection;
    Connector connector = new GenericDialects().dialectOf(url).orElseThrow().connector();

    try (writer) {
      connection = connector.connect(url, new Properties());
      connector.prepareToRead(connection);
      connection.setAutoCommit(false);
      assertThat(rows("SELECT id FROM t")).hasSize(1);
      writer.createStatement().execute("INSERT INTO t VALUES (2)");

      assertThat(rows("SELECT id FROM t")).hasSize(1);
    }
  }

  @Test
  void aDatabaseWithNoTransactionsIsPromisedNothing() throws Exception {
    open(Vendor.HSQLDB, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
    Database bare = Database.at(LesserDriver.WITHOUT_TRANSACTIONS + url);

    JobSpec job = ladle.job(From.table(bare, "t"), To.files(folder + "/out")).build();
    assertThat(ladle.plan(job).toString())
        .contains("if nobody writes during the job", "consistency=none");
    assertThat(read(From.table(bare, "t"))).containsExactly("1");

    assertThatThrownBy(() -> run(csv("id", "2"), To.table(bare, "t")))
        .hasMessageContainingAll("no transactions", "\"commit\": \"direct\"");
    run(csv("id", "2"), To.table(bare, "t").commit(To.Jdbc.Commit.DIRECT));
    assertThat(rows("SELECT id FROM t")).containsExactly("1", "2");
  }

  @Test
  void aUrlThatNoDriverTakesSaysWhereToPutOne() {
    assertThatThrownBy(() -> read(From.table(Database.at("jdbc:acme:shop"), "t")))
        .hasMessageContainingAll("jdbc:acme:", "JDBC driver", "plugins/");
  }
}
