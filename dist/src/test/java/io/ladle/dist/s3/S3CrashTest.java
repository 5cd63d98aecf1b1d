package io.ladle.dist.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.LadleException;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.S3Proxy.Fate;
import io.ladle.dist.harness.S3Proxy.Request;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Strikes a client at each request of its commit. One whose requests are all refused from then on
 * is to the store as one that was killed; {@code S3IT} kills a real process.
 */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class S3CrashTest {
  private static final List<String> OLD = List.of("1,a,old", "2,b,old");
  private static final List<String> GIVEN = List.of("2,b,new", "3,c,new");
  private static final List<String> BOTH = List.of("1,a,old", "2,b,new", "2,b,old", "3,c,new");
  private static final List<String> MERGED = List.of("1,a,old", "2,b,new", "3,c,new");
  private static final String BY_DAY = ", 'format': 'csv', 'partitionBy': 'day'";

  @TempDir private static Path folder;
  @AutoClose private final Lake lake = new Lake();
  @AutoClose private final TestDatabase database = TestDatabase.postgres();

  @AutoClose private final Connection duck = DriverManager.getConnection("jdbc:duckdb:");

  S3CrashTest() throws IOException, SQLException {}

  /** A job on a target. The old rows were written with its layout, and not with its mode. */
  enum Case {
    CREATE("t", BY_DAY, "", List.of(), GIVEN),
    OVERWRITE("t", ", 'fileNames': 'hadoop'", ", 'mode': 'overwrite'", OLD, GIVEN),
    PARTITIONS("t", BY_DAY, ", 'mode': 'overwrite', 'replace': 'partitions'", OLD, MERGED),
    APPEND("t", BY_DAY, ", 'mode': 'append'", OLD, BOTH),
    MERGE("t", ", 'key': 'id'", ", 'mode': 'merge'", OLD, MERGED),
    MIRROR("t", BY_DAY, ", 'mode': 'mirror', 'replace': 'all'", OLD, GIVEN),
    INCREMENTAL("t", "", ", 'mode': 'append'", OLD, BOTH),
    FILE_CREATE("t.parquet", "", "", List.of(), GIVEN),
    FILE_OVERWRITE("t.csv", "", ", 'mode': 'overwrite'", OLD, GIVEN),
    FILE_APPEND_WITH_STATE("t.csv", ", 'single': true", ", 'mode': 'append'", OLD, BOTH);

    final String name;
    final String layout;
    final String mode;
    final List<String> before;
    final List<String> after;

    Case(String name, String layout, String mode, List<String> before, List<String> after) {
      this.name = name;
      this.layout = layout;
      this.mode = mode;
      this.before = before;
      this.after = after;
    }

    boolean isIncremental() {
      return this == INCREMENTAL || this == FILE_APPEND_WITH_STATE;
    }

    /** Whether the job may run again after it has landed, with the same result. */
    boolean repeats() {
      return this != APPEND && !before.isEmpty();
    }
  }

  /** A target with its old rows, and the job that changes it. */
  private record Scene(String prefix, String key, String job) {}

  private Scene scene(Case job) throws Exception {
    String prefix = lake.newPrefix();
    String key = prefix + job.name;
    String sink = lake.at(key, job.layout + job.mode);
    if (!job.isIncremental()) {
      if (!job.before.isEmpty()) {
        lake.copy(model(job), prefix);
      }
      return new Scene(prefix, key, Lake.job(lake.rows(GIVEN), sink, ""));
    }
    String table = prefix.replace("/", "");
    database.execute(
        "CREATE TABLE %s (n serial PRIMARY KEY, id int, day text, name text)".formatted(table),
        "INSERT INTO %s (id, day, name) VALUES (1, 'a', 'old'), (2, 'b', 'old')".formatted(table));
    String source =
        Jobs.jdbc(database, "'table': '%s', 'incremental': {'column': 'n'}".formatted(table));
    String state =
        job == Case.INCREMENTAL ? "" : ", 'state': '%s'".formatted(lake.path(prefix + "state"));
    String text = Lake.job(source, sink, ", 'tasks': 1" + state);
    lake.run(text);
    database.execute(
        "INSERT INTO %s (id, day, name) VALUES (2, 'b', 'new'), (3, 'c', 'new')".formatted(table));
    return new Scene(prefix, key, text);
  }

  /** The prefix of a target with the old rows, which is quicker to copy than to write. */
  private String model(Case job) throws IOException {
    String prefix = job + "/";
    if (lake.keys(prefix).isEmpty()) {
      lake.run(Lake.job(lake.rows(job.before), lake.at(prefix + job.name, job.layout), ""));
    }
    return prefix;
  }

  private List<Request> requestsOf(Case job) throws Exception {
    Scene scene = scene(job);
    List<Request> requests = lake.proxy.open();
    lake.runThroughProxy(scene.job());
    assertThat(lake.read(scene.key())).isEqualTo(job.after);
    lake.assertTidy(scene.prefix());
    return requests;
  }

  /** The number of the first request after the tasks' last. */
  private static int startOfCommit(List<Request> requests) {
    int start = 0;
    while (!requests.get(start).puts(".claim")
        && !requests.get(start).target().contains(".turn-")) {
      start++;
    }
    return start;
  }

  @ParameterizedTest
  @EnumSource
  void aKilledClientLeavesTheOldRowsOrTheNewAndItsJobRunsAgain(Case job) throws Exception {
    List<Request> requests = requestsOf(job);
    Random random = new Random(job.ordinal());
    int start = startOfCommit(requests);
    // One moment while the tasks run, and then every one.
    List<Integer> moments = new ArrayList<>(List.of(random.nextInt(start - 5, start)));
    IntStream.range(start, requests.size())
        // Dozens of S3A's probes of a state folder follow, between which nothing changes.
        .filter(moment -> job != Case.FILE_APPEND_WITH_STATE || requests.get(moment).changes())
        .forEach(moments::add);
    Set<List<String>> outcomes = new HashSet<>();
    for (int moment : moments) {
      Scene scene = scene(job);
      lake.proxy.follow((number, request) -> number < moment ? Fate.PASS : Fate.REFUSE);
      boolean succeeded = succeeds(scene.job());
      lake.bury(scene.prefix());
      String where = "killed before " + moment + ": " + requests.get(moment);

      List<String> found = lake.read(scene.key());
      assertThat(found).as(where).isIn(succeeded ? job.after : job.before, job.after);
      outcomes.add(found);
      boolean again = found.equals(job.before) || job.repeats();
      boolean cleans = !again || random.nextInt(3) == 0;
      if (moment >= start && !requests.get(moment).changes()) {
        // The store is as the next moment leaves it, and that one goes on from here.
        continue;
      }
      if (cleans) {
        lake.cleanup(scene.job());
        lake.assertTidy(scene.prefix());
        assertThat(lake.read(scene.key())).as(where).isEqualTo(found);
      }
      if (again) {
        lake.run(scene.job());
        assertThat(lake.read(scene.key())).as(where).isEqualTo(job.after);
      }
      lake.assertTidy(scene.prefix());
      assertThat(outsiderReads(scene, job)).as(where).isEqualTo(job.after.size());
    }
    assertThat(outcomes).containsExactlyInAnyOrder(job.before, job.after);
  }

  private boolean succeeds(String job) throws IOException {
    try {
      lake.runThroughProxy(job);
      return true;
    } catch (LadleException killed) {
      return false;
    }
  }

  /** How many rows DuckDB finds in all the visible files. */
  private int outsiderReads(Scene scene, Case job) throws Exception {
    Path copy = lake.minio.download(lake.bucket, scene.prefix(), folder.resolve(scene.prefix()));
    String files = job.name.equals("t") ? "t/**/part-*" : job.name;
    String reader =
        job.layout.contains("csv") || job.name.endsWith("csv")
            ? "read_csv('%s/%s', header = true)"
            : "read_parquet('%s/%s')";
    try (Statement query = duck.createStatement();
        ResultSet count =
            query.executeQuery("SELECT count(*) FROM " + reader.formatted(copy, files))) {
      count.next();
      return count.getInt(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "FILE_APPEND_WITH_STATE"})
  void aLostReplyChangesNothing(Case job) throws Exception {
    Scene scene = scene(job);
    Set<String> struck = ConcurrentHashMap.newKeySet();
    lake.proxy.follow(
        (number, request) ->
            request.changes() && struck.add(request.toString()) ? Fate.LOSE_REPLY : Fate.PASS);
    lake.runThroughProxy(scene.job());
    assertThat(struck).hasSizeGreaterThan(10);
    assertThat(lake.read(scene.key())).isEqualTo(job.after);
    lake.assertTidy(scene.prefix());
  }

  /** Two more commits come meanwhile, so that the number of its manifest is free again. */
  @ParameterizedTest
  @EnumSource(names = {"OVERWRITE", "FILE_OVERWRITE"})
  void aClientThatWakesAfterItWasTakenForDeadChangesNothing(Case job) throws Exception {
    List<Request> requests = requestsOf(job);
    List<String> later = List.of("9,z,later");
    for (int moment = startOfCommit(requests); ; moment++) {
      Request held = requests.get(moment);
      if (!held.changes()) {
        continue;
      }
      Scene scene = scene(job);
      String rival = Lake.job(lake.rows(later), lake.at(scene.key(), job.layout + job.mode), "");
      int asleep = moment;
      lake.proxy.follow(
          (number, request) -> {
            if (number == asleep) {
              lake.bury(scene.prefix());
              lake.run(rival);
              lake.run(rival);
            }
            return Fate.PASS;
          });
      assertThat(succeeds(scene.job())).as("asleep at " + held).isFalse();
      assertThat(lake.read(scene.key())).as("asleep at " + held).isEqualTo(later);
      lake.assertTidy(scene.prefix());
      assertThat(outsiderReads(scene, job)).isOne();
      if (job == Case.OVERWRITE ? held.puts(".manifest") : held.completes()) {
        break;
      }
    }
  }
}
