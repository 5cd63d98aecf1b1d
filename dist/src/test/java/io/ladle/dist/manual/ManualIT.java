package io.ladle.dist.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Minio;
import io.ladle.dist.harness.OwnStaging;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.dist.manual.ManualPage.CodeBlock;
import io.ladle.dist.manual.Walkthrough.Step;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hsqldb.jdbc.JDBCDriver;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial and the how-tos work as written, from the unpacked archive. */
@ExtendWith(Shared.class)
final class ManualIT {
  private static final String ORDERS =
      "(1, 1, 19.90, DATE '2024-05-01'), (2, 2, 250, '2024-05-01'), (3, 3, 7.25, '2024-05-02'),"
          + " (4, 1, NULL, '2024-05-02')";

  private final Distribution ladle;
  private final Walkthrough reader;

  ManualIT(Distribution ladle, @TempDir Path home) throws IOException {
    this.ladle = ladle;
    reader = new Walkthrough(ladle, home);
  }

  @Test
  void everyLinkWorksInTheArchive() throws Exception {
    List<String> broken = new ArrayList<>();
    for (ManualPage page : ManualPage.all(ladle.home())) {
      broken.addAll(page.brokenLinks());
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyLessonHasATestHereAndOnlyTheSchedulersOwnFilesAreNotRun() throws Exception {
    String tests = Files.readString(Path.of("src/test/java/io/ladle/dist/manual/ManualIT.java"));
    List<CodeBlock> blocks = new ArrayList<>();
    for (ManualPage page : ManualPage.all(ladle.home())) {
      if (page.isLesson()) {
        assertThat(tests.contains("follow(\"" + page + "\")")).as("a test of %s", page).isTrue();
        blocks.addAll(page.blocks());
      }
    }
    List<CodeBlock> notRun = blocks.stream().filter(b -> Step.of(b) == Step.NOT_RUN).toList();
    assertThat(notRun).extracting(CodeBlock::language).containsExactly("crontab", "python");
    for (CodeBlock schedule : notRun) {
      String command = schedule.text().replaceFirst("(?s).*?(\\$HOME[^\"\n]*).*", "$1");
      assertThat(blocks)
          .as("a block that runs %s", command)
          .anyMatch(block -> Step.of(block) == Step.RUN && block.text().contains(command));
    }
  }

  @Test
  void theTutorial() throws Exception {
    reader.follow("docs/tutorial/README.md");

    String first =
        "(1, 'Ada', 19.90, DATE '2024-05-01'), (2, 'North, South & Co', 250, '2024-05-01'),"
            + " (3, 'Chen', 7.25, '2024-05-02')";
    assertRows(file("orders.parquet"), first + ", (4, 'Dara', NULL, '2024-05-03')");
    assertRows(
        file("warehouse/orders/part-*.parquet"),
        first
            + ", (4, 'Dara', 15.50, '2024-05-03'), (5, 'Emil', 42, '2024-05-04'),"
            + " (6, 'Fay', 12, '2024-05-04')");
  }

  @Nested
  @Tag("heavy")
  final class HowTos {
    @AutoClose private final TestDatabase shop = TestDatabase.postgres();
    @AutoClose private final TestDatabase reporting = TestDatabase.mysql();

    @BeforeEach
    void setUp() throws Exception {
      reader.connect("shop", "jdbc:postgresql://localhost/shop", shop);
      reader.connect("reporting", "jdbc:mysql://localhost/reporting", reporting);
      reader.follow("docs/how-to/README.md");
    }

    @Test
    void exportNightlyToS3() throws Exception {
      Minio minio = Minio.shared();
      String bucket = minio.newBucket();
      reader.export(minio.environment());
      reader.fillIn("your-access-key", minio.accessKey());
      reader.fillIn("your-secret-key", minio.secretKey());
      reader.fillIn("s3://lake", "s3://" + bucket);

      reader.follow("docs/how-to/export-nightly-to-s3.md");

      minio.download(bucket, "orders/", reader.folder().resolve("lake"));
      assertRows(
          "SELECT id, customer_id, total, placed_day " + file("lake/*/part-*.parquet"),
          ORDERS + ", (5, 2, 42, '2024-05-03'), (6, 3, 12, '2024-05-03')");
    }

    @Test
    void mirrorADatabase() throws Exception {
      reader.follow("docs/how-to/mirror-a-database.md");

      assertThat(reportedOrders()).isEqualTo("1 1 19.90,2 2 250.00,4 1 15.50,5 2 42.00");
      assertThat(Sql.text(reporting, "SELECT group_concat(name ORDER BY id) FROM customers"))
          .isEqualTo("Ada,North, South & Co");
    }

    @Test
    void loadAMessyCsvFile() throws Exception {
      reader.follow("docs/how-to/load-a-messy-csv-file.md");

      assertThat(Sql.text(shop, "SELECT string_agg(p::text, ' ' ORDER BY p) FROM payments p"))
          .isEqualTo(
              "(1,1,2024-05-02,19.90,01067) (2,2,2024-05-03,1250.00,80331)"
                  + " (5,1,2024-05-07,-4.50,01067)");
    }

    @Test
    void moveASqoopScript() throws Exception {
      reader.follow("docs/how-to/move-a-sqoop-script.md");

      assertRows(
          "FROM read_csv('%s/imported/orders/part-m-*', header = false, nullstr = 'null')"
              .formatted(reader.folder()),
          ORDERS);
    }

    @Test
    void fixADbInputFormatProgram() throws Exception {
      OwnStaging.configure(reader.folder().resolve("classes"));
      reader.follow("docs/how-to/fix-a-dbinputformat-program.md");

      assertRows(
          "FROM read_csv('%s/exported/part-m-*', header = false, delim = '\t')"
              .formatted(reader.folder()),
          "(0, '1,19.90'), (1, '2,250.00'), (2, '3,7.25'), (3, '4,null')");
    }

    @Test
    void runUnderCronOrAirflow() throws Exception {
      reader.follow("docs/how-to/run-under-cron-or-airflow.md");

      assertRows(file("warehouse/orders/part-*.parquet"), ORDERS);
    }

    @Test
    void recoverAfterAFailure() throws Exception {
      reader.follow("docs/how-to/recover-after-a-failure.md");

      assertThat(reportedOrders()).isEqualTo("1 1 19.90,2 2 250.00,3 3 7.25,4 1 15.50");
    }

    @Test
    void writeADialect() throws Exception {
      Files.copy(
          Path.of(JDBCDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
          Files.createDirectory(reader.folder().resolve("drivers")).resolve("hsqldb.jar"));

      reader.follow("docs/how-to/write-a-dialect.md");

      assertRows(file("towns.parquet"), "(1, 'Zurich'), (2, 'Oslo'), (3, 'Lima'), (4, 'Accra')");
    }

    private String reportedOrders() throws SQLException {
      return Sql.text(
          reporting,
          "SELECT group_concat(concat_ws(' ', id, customer_id, total) ORDER BY id) FROM orders");
    }
  }

  private String file(String glob) throws IOException {
    return "FROM '" + reader.folder() + "/" + glob + "'";
  }

  private static void assertRows(String query, String values) throws SQLException {
    assertThat(Sql.inDuckDb(Sql.difference(query, "VALUES " + values)))
        .as("rows that differ, %s", query)
        .isZero();
  }
}
