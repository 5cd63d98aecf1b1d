package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Hive;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Minio;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Tables;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The plugin as it is packaged, with its own libraries, on real catalogs and an object store. */
@ExtendWith(Shared.class)
@Tag("heavy")
final class IcebergIT {
  private final Distribution distribution;
  @AutoClose private final Tables shop = Tables.on("postgres");
  @TempDir private Path folder;

  IcebergIT(Distribution distribution) {
    this.distribution = distribution;
    shop.database()
        .execute(
            "CREATE TABLE t (id int PRIMARY KEY, v text)",
            "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  /** Loads the table, changes a row, loads that, and has the target compared with the source. */
  private String upsertTwice(String table, String catalog, UnaryOperator<Command> reach)
      throws Exception {
    String job =
        Jobs.job(
            shop.jdbc("\"table\": \"t\", \"incremental\": \"id\""),
            "{\"type\": \"iceberg\", \"table\": \"%s\", \"mode\": \"upsert\", \"catalog\": %s}"
                .formatted(table, catalog));
    Outcome first = reach.apply(distribution.job(folder, job, "--verbose")).run().succeeded();
    shop.database().execute("INSERT INTO t VALUES (3, 'c')");
    Outcome second = reach.apply(distribution.job(folder, job, "--verify")).run().succeeded();
    assertThat(second.json().findValue("rowsWritten").asInt()).isEqualTo(1);
    return first.out() + first.err();
  }

  @Test
  void aHiveCatalogGetsATableThatHiveReads() throws Exception {
    Hive hive = Hive.shared();
    // This metastore has no tables for locks, so the commit is its compare-and-swap.
    upsertTwice(
        "made_by_ladle.t",
        "{\"type\": \"hive\", \"uri\": \""
            + hive.metastore()
            + "\"}, \"properties\": {\"engine.hive.lock-enabled\": false}",
        same -> same);

    assertThat(hive.rows("DESCRIBE FORMATTED made_by_ladle.t").toString())
        .contains("ICEBERG", "ladle.runs");
    assertThat(hive.warehouse().resolve("made_by_ladle.db/t/metadata")).isNotEmptyDirectory();
  }

  @Test
  void aJdbcCatalogKeepsATableOnS3AndShowsNoSecret() throws Exception {
    Minio minio = Minio.shared();
    String bucket = minio.newBucket();
    TestDatabase database = shop.database();
    String catalog =
        """
        {"type": "jdbc", "uri": "%s", "jdbc.user": "%s", "jdbc.password": "%s", "warehouse": "s3://%s/lake",
         "s3.endpoint": "%s", "s3.path-style-access": true, "client.region": "us-east-1",
         "s3.access-key-id": "%s", "s3.secret-access-key": "%s"}"""
            .formatted(
                database.url(),
                database.user(),
                database.password(),
                bucket,
                minio.endpoint(),
                minio.accessKey(),
                minio.secretKey());

    String said =
        upsertTwice(
            "db.t",
            catalog,
            command -> minio.reach(command).with("AWS_SECRET_ACCESS_KEY", "not the catalog's"));

    assertThat(said).doesNotContain(minio.secretKey(), database.password());
    assertThat(shop.query("SELECT metadata_location FROM iceberg_tables"))
        .singleElement()
        .asString()
        .startsWith("s3://" + bucket + "/lake/db/t/metadata/00001-");
    Path files = minio.download(bucket, "lake/db/t/data/", folder.resolve("copy"));
    assertThat(InProcess.inDuckDb("SELECT id || v FROM '" + files + "/*/*.parquet' ORDER BY id"))
        .containsExactly("1a", "2b", "3c");
  }
}
