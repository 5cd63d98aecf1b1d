package io.ladle.dist.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.S3Proxy.Fate;
import io.ladle.dist.harness.S3Proxy.Request;
import io.ladle.dist.harness.StoredSamples;
import io.ladle.internal.plan.Cancellation;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.S3Object;

/** What jobs do on MinIO when none of them is killed. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class S3Test {
  private static final List<String> A = List.of("1,a,x");
  private static final List<String> B = List.of("2,b,y");

  @AutoClose private final Lake lake = new Lake();

  S3Test() throws IOException {}

  private String write(List<String> rows, String key, String keys) throws IOException {
    return Lake.job(lake.rows(rows), lake.at(key, keys), "");
  }

  @ParameterizedTest
  @CsvSource({
    "t, create",
    "t, overwrite",
    "t, append",
    "t.parquet, create",
    "t.parquet, overwrite"
  })
  void aRowTakesAtMostFortyRequests(String name, String mode) throws IOException {
    String key = lake.newPrefix() + "a/b/" + name;
    if (!mode.equals("create")) {
      lake.run(write(A, key, ""));
    }
    List<Request> requests = lake.proxy.open();
    lake.runThroughProxy(write(B, key, ", 'mode': '%s'".formatted(mode)));
    assertThat(requests).hasSizeLessThanOrEqualTo(40);
    assertThat(lake.read(key)).containsAll(B);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "t.csv"})
  void eachByteIsUploadedOnceAndNeverCopied(String name) throws IOException {
    String key = lake.newPrefix() + name;
    String layout = name.equals("t") ? ", 'format': 'csv'" : "";
    List<String> rows =
        IntStream.range(0, 20_000).mapToObj(id -> id + ",a," + "x".repeat(1000)).sorted().toList();
    lake.run(write(A, key, layout));
    List<Request> requests = lake.proxy.open();
    lake.runThroughProxy(
        Lake.job(
            lake.rows(rows),
            lake.at(key, layout + ", 'mode': 'overwrite'"),
            name.equals("t") ? ", 'tasks': 2" : ""));

    long stored =
        lake
            .minio
            .client()
            .listObjectsV2(list -> list.bucket(lake.bucket).prefix(key))
            .contents()
            .stream()
            .filter(object -> object.key().endsWith(".csv"))
            .mapToLong(S3Object::size)
            .sum();
    assertThat(requests).filteredOn(Request::isPart).hasSizeGreaterThan(2);
    assertThat(requests.stream().filter(Request::isPart).mapToLong(Request::bytes).sum())
        .isEqualTo(stored);
    assertThat(requests)
        .filteredOn(request -> !request.isPart())
        .allMatch(request -> request.bytes() < 10_000);
    assertThat(requests).noneMatch(request -> request.headers().containsKey("x-amz-copy-source"));
    assertThat(lake.read(key).equals(rows)).isTrue();
  }

  /** Runs two jobs so that both have their rows uploaded before either commits. */
  private int race(String one, String other) throws Exception {
    CyclicBarrier both = new CyclicBarrier(2);
    AtomicInteger arrived = new AtomicInteger();
    lake.proxy.follow(
        (number, request) -> {
          if ((request.puts(".claim") || request.target().contains(".turn-"))
              && arrived.incrementAndGet() <= 2) {
            both.await();
          }
          return Fate.PASS;
        });
    ExecutorService threads = Executors.newCachedThreadPool();
    int landed = 0;
    for (Future<JobReport> run :
        threads.invokeAll(
            List.<Callable<JobReport>>of(
                () -> lake.runThroughProxy(one), () -> lake.runThroughProxy(other)))) {
      try {
        run.get();
        landed++;
      } catch (ExecutionException lost) {
        assertThat(lost).hasMessageFindingMatch("changed while the job ran|another run");
      }
    }
    threads.shutdown();
    return landed;
  }

  @ParameterizedTest
  @CsvSource({
    "t, append, 2, 2",
    "t, overwrite, 2, 1",
    "t, create, 1, 1",
    "t.csv, append, 2, 2",
    "t.csv, overwrite, 2, 1",
    "t.csv, create, 1, 1"
  })
  void twoRunsAtOnceCommitInTurn(String name, String mode, int landed, int rows) throws Exception {
    String prefix = lake.newPrefix();
    String keys = ", 'mode': '%s'".formatted(mode);
    assertThat(race(write(A, prefix + name, keys), write(B, prefix + name, keys)))
        .isEqualTo(landed);
    assertThat(lake.read(prefix + name)).hasSize(rows).doesNotHaveDuplicates();
    lake.cleanup(write(A, prefix + name, keys));
    lake.assertTidy(prefix);
  }

  @Test
  void twoIncrementalRunsAtOnceDeliverTheRowsOnce() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, day text, name text)",
          "INSERT INTO t VALUES (1, 'a', 'x')");
      String key = lake.newPrefix() + "t";
      String job =
          Lake.job(
              Jobs.jdbc(database, "'table': 't', 'incremental': {'column': 'id'}"),
              lake.at(key, ""),
              "");
      assertThat(race(job, job)).isOne();
      assertThat(lake.read(key)).isEqualTo(A);

      JobSpec spec = lake.parse(job, lake.minio.endpoint());
      assertThat(lake.engine().verify(spec, progress -> {}, new Cancellation()))
          .singleElement()
          .matches(Verdict::equal);
      database.execute("UPDATE t SET name = 'z'");
      assertThat(lake.engine().verify(spec, progress -> {}, new Cancellation()))
          .noneMatch(Verdict::equal);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "overwrite"})
  void noPathShowsFilesBeforeTheyCount(String mode) throws IOException {
    String prefix = lake.newPrefix();
    String key = prefix + "t/day=a";
    List<String> before = mode.equals("create") ? List.of() : A;
    if (!before.isEmpty()) {
      lake.run(write(A, key, ""));
    }
    List<List<String>> found = new ArrayList<>();
    lake.proxy.follow(
        (number, request) -> {
          if (request.puts(".manifest")) {
            assertThat(lake.keys(key)).noneMatch(file -> file.endsWith("_SUCCESS"));
            for (String path : List.of(key, key + "/part-*", prefix + "t", prefix + "t/*/*")) {
              found.add(lake.read(path));
            }
          }
          return Fate.PASS;
        });
    lake.runThroughProxy(write(List.of("2,a,y"), key, ", 'mode': '%s'".formatted(mode)));
    assertThat(found).hasSize(4).containsOnly(before);
    assertThat(lake.keys(key + "/")).hasSize(3).contains("_SUCCESS");
  }

  @Test
  void anOverwriteRemovesTheFilesOfOthersOnlyIfTheyAreData() throws IOException {
    String key = lake.newPrefix() + "user";
    lake.put(key + "/part-m-00000", "9,z,z\n");
    lake.put(key + "/notes/", "");
    lake.put(key + "/notes/read me.txt", "keep");
    lake.put(key + "2/part-m-00000", "a neighbour");
    assertThatThrownBy(() -> lake.run(write(A, key, ""))).hasMessageContaining("exists already");
    assertThatThrownBy(() -> lake.run(write(A, key, ", 'mode': 'overwrite'")))
        .hasMessageContaining("it holds notes");

    lake.run(
        write(A, key, ", 'mode': 'overwrite', 'deleteOtherFiles': true, 'fileNames': 'hadoop'"));
    assertThat(String.join(" ", lake.keys(key)))
        .matches(
            "/_SUCCESS /_ladle-00000001.manifest /part-m-00000-\\w{16}.snappy.parquet 2/part-m-00000");
    String self =
        Lake.job(
            lake.at(key, "").replace("s3:", "s3a:"), lake.at(key, ", 'mode': 'overwrite'"), "");
    assertThatThrownBy(() -> lake.run(self)).hasMessageContaining("holds the job's input");
  }

  @Test
  void oddPartitionsSurviveAListingOfSeveralPages() throws IOException {
    String key = lake.newPrefix() + "t";
    List<String> rows = new ArrayList<>(List.of("1,a b+c,x", "2,10:30/é?#%,x", "3,..,x"));
    IntStream.range(0, 40).forEach(id -> rows.add(id + ",d" + id + ",x"));
    rows.sort(null);
    String keys = ", 'partitionBy': 'day', 'format': 'csv', 'mode': 'overwrite', 'replace': 'all'";
    String small = ", 'hadoop': {'fs.s3a.paging.maximum': '7'}";
    for (int run = 0; run < 2; run++) {
      lake.run(Lake.job(lake.rows(rows), lake.at(key, keys), small));
    }
    assertThat(lake.read(key)).isEqualTo(rows);
    assertThat(lake.keys(key)).hasSize(rows.size() + 2);
  }

  @Test
  void aStoredClaimOfVersionOneIsUndone() throws IOException {
    String key = lake.newPrefix() + "t";
    lake.run(write(A, key, ""));
    String claim = "_ladle-00000002.claim";
    lake.put(key + "/" + claim, StoredSamples.RELEASE_0_2.text(claim));
    lake.put(key + "/.ladle-mybcrkuke9veb4ph", "");
    lake.put(key + "/part-00000-mybcrkuke9veb4ph.snappy.parquet", "never committed");
    assertThat(lake.cleanup(write(A, key, "")))
        .singleElement()
        .asString()
        .endsWith("were not published");
    assertThat(lake.read(key)).isEqualTo(A);
    lake.assertTidy(key);
  }

  @Test
  void manyTablesAreCreatedAgainIfTheirJobDiedBetweenThem() throws IOException {
    String prefix = lake.newPrefix();
    lake.put(prefix + "in/a.csv", "id,day,name\n1,a,x\n");
    lake.put(prefix + "in/b.csv", "id,day,name\n2,b,y\n");
    String job =
        Lake.job(
            lake.at(prefix + "in", ", 'tables': ['*']"), lake.at(prefix + "out/${table}", ""), "");
    AtomicInteger claims = new AtomicInteger();
    lake.proxy.follow(
        (number, request) ->
            claims.addAndGet(request.puts(".claim") ? 1 : 0) < 2 ? Fate.PASS : Fate.REFUSE);
    assertThatThrownBy(() -> lake.runThroughProxy(job)).isInstanceOf(LadleException.class);
    lake.bury(prefix);
    assertThat(List.of(lake.read(prefix + "out/a"), lake.read(prefix + "out/b")))
        .containsOnlyOnce(List.of());

    lake.run(job);
    assertThat(List.of(lake.read(prefix + "out/a"), lake.read(prefix + "out/b")))
        .containsExactly(A, B);
    lake.assertTidy(prefix);
    assertThatThrownBy(() -> lake.run(job)).hasMessageContaining("exists already");
  }

  @Test
  void newObjectsAreLoadedOnce() throws IOException {
    String prefix = lake.newPrefix();
    String job =
        Lake.job(
            lake.at(prefix + "in", ", 'incremental': {'quiet': 0}"), lake.at(prefix + "t", ""), "");
    lake.put(prefix + "in/b.csv", "id,day,name\n1,a,x\n");
    lake.run(job);
    lake.put(prefix + "in/a.csv", "id,day,name\n2,b,y\n");
    assertThat(lake.run(job).rowsWritten()).isOne();
    assertThat(lake.run(job).rowsWritten()).isZero();
    assertThat(lake.read(prefix + "t")).containsExactly(A.get(0), B.get(0));
    lake.assertTidy(prefix);
  }

  @Test
  void aTaskIsTriedAgainAfterAnOutage() throws IOException {
    String prefix = lake.newPrefix();
    Set<String> uploads = ConcurrentHashMap.newKeySet();
    lake.proxy.follow(
        (number, request) -> {
          if (request.isPart()) {
            uploads.add(request.target());
          }
          return request.isPart() && uploads.size() == 1 ? Fate.LOSE_REPLY : Fate.PASS;
        });
    String impatient =
        ", 'retries': 1, 'hadoop': {'fs.s3a.retry.limit': '0', 'ladle.retry.pause': '1ms'}";
    lake.runThroughProxy(Lake.job(lake.rows(A), lake.at(prefix + "t", ""), impatient));
    assertThat(uploads).hasSize(2);
    assertThat(lake.read(prefix + "t")).isEqualTo(A);
    lake.assertTidy(prefix);
  }

  @Test
  void rejectsAreKeptWithNoCopy() throws IOException {
    String prefix = lake.newPrefix();
    List<Request> requests = lake.proxy.open();
    String rejects = ", 'rejects': {'max': 1, 'path': '%s'}".formatted(lake.path(prefix + "bad"));
    lake.runThroughProxy(
        Lake.job(lake.rows(List.of("1,a,x", "two,b,y")), lake.at(prefix + "t", ""), rejects));
    assertThat(lake.read(prefix + "t")).isEqualTo(A);
    List<String> kept =
        lake.keys(prefix + "bad/").stream().filter(name -> !name.isEmpty()).toList();
    assertThat(kept).singleElement().asString().matches("rejects-\\w+.jsonl");
    assertThat(
            lake.minio
                .client()
                .getObjectAsBytes(get -> get.bucket(lake.bucket).key(prefix + "bad/" + kept.get(0)))
                .asUtf8String())
        .contains("two,b,y");
    assertThat(requests).noneMatch(request -> request.headers().containsKey("x-amz-copy-source"));
  }

  @Test
  void aStoreThatIgnoresConditionsIsRefused() throws Exception {
    String prefix = lake.newPrefix();
    lake.proxy.follow((number, request) -> Fate.IGNORE_CONDITION);
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute("CREATE TABLE t AS SELECT 1 AS id", "CREATE TABLE u (id int)");
      String withState =
          Lake.job(
              Jobs.jdbc(database, "'table': 't', 'incremental': {'column': 'id'}"),
              Jobs.jdbc(database, "'table': 'u'"),
              ", 'state': '%s'".formatted(lake.path(prefix + "state")));
      for (String job :
          List.of(write(A, prefix + "t", ""), write(A, prefix + "t.csv", ""), withState)) {
        assertThatThrownBy(() -> lake.runThroughProxy(job))
            .hasMessageContaining("does not honour conditional writes");
      }
    }
    assertThat(lake.keys(prefix)).allMatch(key -> key.endsWith("/"));
  }

  @Test
  void aStoreWithNeitherProtocolIsRefused() throws IOException {
    String other = ", 'hadoop': {'fs.gs.impl': '%s'}".formatted(OtherStore.class.getName());
    String job = Lake.job(lake.rows(A), "{'type': 'file', 'path': 'gs://bucket/t'}", other);
    assertThatThrownBy(() -> lake.run(job))
        .hasMessageContaining("a rename on gs://bucket/ is a copy");
    String off =
        Lake.job(
            lake.rows(A),
            lake.at("t", ""),
            ", 'hadoop': {'fs.s3a.multipart.uploads.enabled': 'false'}");
    assertThatThrownBy(() -> lake.run(off))
        .hasMessageContaining("fs.s3a.multipart.uploads.enabled turns off");
  }

  /** Stands in for the connector of a store that Ladle has no protocol for. */
  public static final class OtherStore extends org.apache.hadoop.fs.RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("gs://bucket");
    }
  }

  @Test
  void failuresAreInPlainWordsAndJobsDoNotShareALogin() throws IOException {
    String key = lake.newPrefix() + "t";
    lake.run(write(A, key, ""));
    assertThatThrownBy(() -> lake.run(write(A, "t", "").replace(lake.bucket, "absent")))
        .hasMessage(
            "the bucket of s3://absent/t does not exist; make it, or correct the path or the endpoint");
    String wrong =
        ", 'hadoop': {'fs.s3a.bucket.%s.secret.key': 'not-the-secret'}".formatted(lake.bucket);
    assertThatThrownBy(
            () -> lake.run(Lake.job(lake.rows(B), lake.at(key, ", 'mode': 'append'"), wrong)))
        .hasMessageStartingWith("permission denied: " + lake.path(key) + " (SignatureDoesNotMatch")
        .hasMessageNotContaining("not-the-secret");
  }

  @Test
  void aFileAndAFolderDoNotTakeEachOthersPath() throws IOException {
    String prefix = lake.newPrefix();
    lake.put(prefix + "file", "text");
    lake.put(prefix + "folder/part-00000", "text");
    assertThatThrownBy(() -> lake.run(write(A, prefix + "file", ", 'mode': 'overwrite'")))
        .hasMessageContaining("is a file");
    assertThatThrownBy(
            () -> lake.run(write(A, prefix + "folder", ", 'single': true, 'mode': 'overwrite'")))
        .hasMessageContaining("is a folder");
  }
}
