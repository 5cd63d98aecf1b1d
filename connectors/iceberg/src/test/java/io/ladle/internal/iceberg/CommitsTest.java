package io.ladle.internal.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.ladle.api.connector.ProcessId;
import io.ladle.api.job.JobSpec;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rivals, lost replies, dead clients and positions, on a REST catalog. */
public final class CommitsTest extends WarehouseCase {
  private static final int CONFLICT = 409;
  private static final int GATEWAY_TIMEOUT = 504;
  private static final Queue<Callable<?>> MEANWHILE = new ConcurrentLinkedQueue<>();

  @Override
  String kind() {
    return "rest";
  }

  /** H2 calls this as a task reads its row. */
  public static String meanwhile() throws Exception {
    Callable<?> step = MEANWHILE.poll();
    if (step != null) {
      FutureTask<?> apart = new FutureTask<>(step);
      new Thread(apart).start();
      apart.get();
    }
    return "own";
  }

  /** Loads the row {@code 1own}, with something that happens between the plan and the commit. */
  private void loadDuring(Callable<?> step, Object... sinkKeys) {
    try {
      lake.execute(
          "CREATE ALIAS IF NOT EXISTS meanwhile FOR '" + getClass().getName() + ".meanwhile'");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    MEANWHILE.add(step);
    lake.run(lake.jdbc("query", "SELECT 1 id, meanwhile() v"), lake.iceberg(sinkKeys), "tasks", 1);
    assertThat(MEANWHILE).isEmpty();
  }

  @Test
  void twoRunsThatMakeOneTableBothLand() throws Exception {
    loadDuring(() -> lake.load("(2, 'rival')"), "mode", "append");
    assertThat(lake.rows()).containsExactly("1own", "2rival");
  }

  @Test
  void anUpsertThatLosesARaceMatchesTheWinnersRows() throws Exception {
    lake.load("(1, 'a'), (2, 'b')");
    lake.load("(1, 'rival'), (3, 'rival')", "mode", "append");
    Table table = lake.table();
    DataFile rivals =
        Iterables.getOnlyElement(
            SnapshotChanges.builderFor(table)
                .snapshot(table.currentSnapshot())
                .build()
                .addedDataFiles());
    table.newDelete().deleteFile(rivals).commit();
    lake.rest()
        .atNextCommit(
            commit -> {
              table.newAppend().appendFile(rivals).commit();
              assertThatThrownBy(commit::call).isInstanceOf(CommitFailedException.class);
              return CONFLICT;
            });
    lake.load("(1, 'own')", "mode", "upsert", "key", "id");
    assertThat(lake.rows()).containsExactly("1own", "2b", "3rival");
    assertThat(lake.strays()).isEmpty();
  }

  /** Hive's catalog refuses in this way for want of its lock, and may wait for minutes first. */
  @Test
  void aCommitThatIsRefusedWithNoRivalIsSoonGivenUp() throws Exception {
    lake.load("(1, 'a')");
    for (int refusals = 0; refusals < 3; refusals++) {
      lake.rest().atNextCommit(commit -> CONFLICT);
    }

    assertThatThrownBy(() -> lake.load("(2, 'b')", "mode", "append"))
        .hasMessageContaining("3 tries to commit");

    assertThat(lake.rows()).containsExactly("1a");
    assertThat(lake.strays()).isEmpty();
  }

  @Test
  void anOverwriteStopsOnlyForARivalInItsOwnRange() throws Exception {
    lake.load("(1, 'a')");
    Object[] range = {"mode", "overwrite", "replace", Map.of("where", "id < 5")};
    loadDuring(() -> lake.load("(7, 'rival')", "mode", "append"), range);
    assertThatThrownBy(() -> loadDuring(() -> lake.load("(2, 'rival')", "mode", "append"), range))
        .hasMessageContaining("another writer");
    assertThat(lake.rows()).containsExactly("1own", "2rival", "7rival");
    assertThat(lake.strays()).isEmpty();
  }

  @Test
  void aRivalsColumnIsNotTakenForTheRunsOwn() throws Exception {
    lake.run(lake.jdbc("query", "SELECT 2 id"), lake.iceberg());
    Callable<?> rival =
        () ->
            lake.run(lake.jdbc("query", "SELECT 3 id, 'x' other"), lake.iceberg("mode", "append"));
    assertThatThrownBy(() -> loadDuring(rival, "mode", "append"))
        .hasMessageContaining("other columns");
    assertThat(lake.read()).containsExactly("2,", "3,x");
  }

  @Test
  void aLostReplyIsLookedUpEvenIfItsSnapshotHasExpired() throws Exception {
    lake.load("(1, 'a')");
    lake.rest()
        .atNextCommit(
            commit -> {
              commit.call();
              lake.table().newAppend().commit();
              lake.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
              return GATEWAY_TIMEOUT;
            });
    lake.load("(2, 'b')", "mode", "append");
    assertThat(lake.rows()).containsExactly("1a", "2b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitThatIsStillOnItsWayIsBarredAndTheRetryLandsOnce(boolean exists) throws Exception {
    if (exists) {
      lake.load("(1, 'a')");
    }
    List<Callable<?>> late = new CopyOnWriteArrayList<>();
    lake.rest()
        .atNextCommit(
            commit -> {
              late.add(commit);
              return GATEWAY_TIMEOUT;
            });
    Map<String, Object> sink = lake.iceberg("mode", exists ? "append" : "create");
    assertThatThrownBy(() -> lake.run(lake.values("(2, 'b')"), sink))
        .hasMessageContaining("commit");
    assertThatThrownBy(late.get(0)::call)
        .isInstanceOfAny(CommitFailedException.class, AlreadyExistsException.class);
    lake.run(lake.values("(2, 'b')"), sink);
    assertThat(lake.rows()).isEqualTo(exists ? List.of("1a", "2b") : List.of("2b"));
    assertThat(lake.strays()).isEmpty();
  }

  @Test
  void cleanupRemovesDeadRunsAndNoRowOrLiveRun() throws Exception {
    JobSpec job = lake.job(lake.values("(2, 'b')"), lake.iceberg());
    String landed = lake.ladle.run(job).runId();
    Path table = folder.resolve("db/t");
    String gone = ProcessId.current().replaceFirst("\\d+\n", "1\n");
    for (String run : List.of(landed, "deadrun000000000", "indoubt000000000")) {
      Files.writeString(table.resolve("_ladle/" + run + ".owner"), gone);
      Files.createFile(Files.createDirectories(table.resolve("data/" + run)).resolve("0.keys"));
    }
    Files.createFile(table.resolve("_ladle/indoubt000000000.commit-1"));
    List<String> notes = new ArrayList<>();
    notes.addAll(lake.ladle.cleanup(job));
    loadDuring(() -> notes.addAll(lake.ladle.cleanup(job)), "mode", "append");
    assertThat(notes).hasSize(3);
    assertThat(lake.rows()).containsExactly("1own", "2b");
    assertThat(lake.strays()).singleElement().asString().contains("indoubt");
  }

  @Test
  void aPositionOutlivesItsSnapshotButNotARollback() throws Exception {
    lake.execute("CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR)", "INSERT INTO s VALUES (1, 'a')");
    JobSpec job = lake.job(lake.jdbc("table", "s", "incremental", "id"), lake.iceberg());
    lake.ladle.run(job);
    lake.table().newAppend().commit();
    lake.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    lake.ladle.run(job);
    long idle = lake.table().currentSnapshot().snapshotId();
    lake.ladle.run(job);
    assertThat(lake.table().currentSnapshot().snapshotId())
        .as("after a run that changes nothing")
        .isEqualTo(idle);
    lake.execute("INSERT INTO s VALUES (2, 'b')");
    lake.ladle.run(job);
    assertThat(lake.rows()).containsExactly("1a", "2b");
    lake.table().manageSnapshots().rollbackTo(idle).commit();
    stops(() -> lake.ladle.run(job), "no longer has the rows");
    lake.ladle.run(job.withFullRefresh(true));
    lake.ladle.run(job);
    assertThat(lake.rows()).containsExactly("1a", "2b");
  }

  @Test
  void aRunGoesOnFromPropertiesOfVersion1() throws Exception {
    lake.load("(1, 'a')");
    Properties sample = new Properties();
    try (InputStream in = getClass().getResourceAsStream("/stored/1/table.properties")) {
      sample.load(in);
    }
    UpdateProperties update = lake.table().updateProperties();
    sample.stringPropertyNames().forEach(name -> update.set(name, sample.getProperty(name)));
    update.commit();
    lake.execute(
        "CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR)",
        "INSERT INTO s VALUES (1, 'a'), (2, 'b')");

    String run =
        lake.run(lake.jdbc("table", "s", "incremental", "id"), lake.iceberg(), "name", "job")
            .runId();

    assertThat(lake.rows()).containsExactly("1a", "2b");
    assertThat(lake.table().properties())
        .containsEntry("ladle.runs", sample.get("ladle.runs") + "," + run);
  }

  @Test
  void aRefusedTokenIsNotShown() {
    for (String key : List.of("token", "header.Authorization")) {
      lake.keys.remove("token");
      lake.keys.put(key, "wrong-and-secret");
      assertThatThrownBy(() -> lake.load("(1, 'a')"))
          .hasMessageContaining("unknown: ")
          .satisfies(
              e ->
                  assertThat(Throwables.getStackTraceAsString(e))
                      .doesNotContain("wrong-and-secret"));
    }
  }
}
