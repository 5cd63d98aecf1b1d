package io.ladle.dist.stored;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror carries on from what each release stored. */
final class StoredMirrorsTest {
  private static final String MIRROR = ", 'mode': 'mirror'";

  private final ObjectMapper json = new ObjectMapper();

  /** The position holds a hash of the sink's keys, so the path must be the sample's. */
  @Test
  void aMirrorWithACursorReadsOnlyWhatDiffers() throws Exception {
    Path folder = Path.of("target/stored-mirror");
    try (SampleJobs jobs = new SampleJobs(TestDatabase.postgres(), folder)) {
      RELEASE_0_2.unpack("mirror", folder, jobs.database);
      jobs.database.execute("UPDATE t SET at = '2020-01-01' WHERE id = 1");

      assertThat(
              jobs.ladle
                  .run(SampleJobs.job(jobs.jdbc(SampleJobs.INCREMENTAL), jobs.out(MIRROR)))
                  .rowsRead())
          .isEqualTo(2);

      jobs.assertHasEachRowOnce(jobs.out(""));
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** The list holds a hash of the source's address and table, so both must be the sample's. */
  @Test
  void aColumnThatTheTableOfRunsListsIsEmptiedOnceTheSourceDropsIt(@TempDir Path folder)
      throws Exception {
    String url = "jdbc:h2:mem:sample";
    try (SampleJobs jobs = new SampleJobs(TestDatabase.postgres(), folder);
        Connection source = DriverManager.getConnection(url);
        Statement statement = source.createStatement()) {
      RELEASE_0_2.load("written-columns.sql", jobs.database);
      jobs.database.execute("ALTER TABLE copy ADD own text", "UPDATE copy SET own = 'kept'");
      statement.execute(
          "CREATE TABLE t (id int PRIMARY KEY, amount numeric(8, 2)) AS VALUES (1, -1.5), (2, 3)");

      jobs.run(
          "{'type': 'jdbc', 'url': '" + url + "', 'table': 't'}",
          jobs.jdbc("'table': 'copy'" + MIRROR));

      assertThat(jobs.column("SELECT copy::text FROM copy ORDER BY 1"))
          .containsExactly("(1,-1.50,,kept)", "(2,3.00,,kept)");
    }
  }

  /** The sample's own server is gone, so it can go on only from a place in this one's log. */
  @Tag("heavy")
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void aPlaceInALogIsRefusedByAnotherServerAndFollowedByItsOwn(String server, @TempDir Path folder)
      throws Exception {
    try (SampleJobs jobs = new SampleJobs(TestDatabase.withLog(server), folder)) {
      RELEASE_0_2.unpack("log-" + server, folder, jobs.database);
      ObjectNode sample = position(json.readTree(manifest(folder).toFile()));
      Engine engine = jobs.ladle.engine();
      JobSpec job =
          engine.parse(
              SampleJobs.job(
                  jobs.jdbc("'table': 't', 'incremental': {'log': true}"), jobs.out(MIRROR)));
      assertThatThrownBy(() -> engine.run(job))
          .hasMessageContaining("the changes since the last run are not known");

      try {
        engine.run(job.withFullRefresh(true));
        JsonNode manifest = json.readTree(manifest(folder).toFile());
        ObjectNode live = position(manifest);
        for (String ofTheServer : List.of("log", "at", "stamp", "layout")) {
          sample.set(ofTheServer, live.required(ofTheServer));
        }
        live.removeAll().setAll(sample);
        json.writeValue(manifest(folder).toFile(), manifest);
        jobs.database.execute("UPDATE t SET note = 'later' WHERE id = 2");

        assertThat(engine.run(job).rowsRead()).isOne();
        jobs.assertHasEachRowOnce(jobs.out(""));
      } finally {
        new StoredPositions(engine, job).set(Optional.empty(), Optional.empty());
      }
    }
  }

  private static Path manifest(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("out"))) {
      return files
          .filter(file -> file.toString().endsWith(".manifest"))
          .max(Comparator.naturalOrder())
          .orElseThrow();
    }
  }

  private static ObjectNode position(JsonNode manifest) {
    return (ObjectNode) manifest.required("positions").elements().next();
  }
}
