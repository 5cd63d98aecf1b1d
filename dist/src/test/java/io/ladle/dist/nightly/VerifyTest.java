package io.ladle.dist.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Variables;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class VerifyTest {
  private static final String ROWS =
"""
SELECT i AS id, 'name ' || i AS name, (i / 7.0)::numeric(12, 3) AS amount,
  timestamptz '2024-01-01 00:00:00.5Z' + i * interval '1 hour' AS at, i % 2 = 0 AS flag,
  CASE WHEN i % 5 > 0 THEN '' END AS note, md5(i::text)::uuid AS token, i / 3.0::float8 AS ratio,
  ('{"b": 1.50,  "a": [' || i || ']}')::json AS doc, i / 8.0 AS exact
FROM generate_series(1, 3000) i""";

  private final InProcess ladle = new InProcess();
  private final TestDatabase database = TestDatabase.postgres();

  @TempDir Path folder;

  @BeforeEach
  void fill() {
    database.execute(
        "CREATE TABLE t AS " + ROWS,
        "ALTER TABLE t ADD PRIMARY KEY (id)",
        "CREATE TABLE copy AS TABLE t");
  }

  @AfterEach
  void drop() {
    database.close();
  }

  private String toTable(String source) {
    return Jobs.job(Jobs.jdbc(database, source), Jobs.jdbc(database, "\"table\": \"copy\""), 3);
  }

  private List<Verdict> verify(String job) {
    JobSpec spec =
        ladle
            .engine()
            .parser(Variables.of(Map.of()))
            .withoutSinkCheck()
            .parse(JobJson.read(job.getBytes(UTF_8)), "job");
    return ladle.engine().verify(spec, progress -> {}, new Cancellation());
  }

  private static List<String> samples(Verdict verdict) {
    return verdict.samples().stream()
        .map(sample -> sample.fault() + " " + sample.row() + ": " + sample.detail())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "UPDATE copy SET amount = amount + 0.001 WHERE id = 7|amount|CHANGED id = 7: amount is 1.000 at the source, 1.001 at the sink",
        "UPDATE copy SET note = NULL WHERE id = 7|note|CHANGED id = 7: note is '' at the source, NULL at the sink",
        "DELETE FROM copy WHERE id = 7||MISSING id = 7: 1 at the source, 0 at the sink",
        "INSERT INTO copy SELECT * FROM t WHERE id = 7||DOUBLED id = 7: 1 at the source, 2 at the sink",
        "INSERT INTO copy SELECT t.* FROM t, generate_series(1, 2) WHERE id = 7||DOUBLED id = 7: 1 at the source, 3 at the sink",
        "INSERT INTO copy (id) VALUES (0)||EXTRA id = 0: 0 at the source, 1 at the sink"
      })
  void eachKindOfDamageIsFoundAndShown(String damage, String column, String sample) {
    database.execute(damage);
    Verdict verdict = verify(toTable("\"table\": \"t\"")).get(0);
    assertThat(verdict.equal()).isFalse();
    assertThat(verdict.columns()).isEqualTo(column == null ? List.of() : List.of(column));
    assertThat(samples(verdict)).containsExactly(sample);
  }

  @Test
  void valuesThatHaveChangedPlacesDiffer() {
    database.execute("UPDATE copy SET name = 'name ' || (3 - id) WHERE id < 3");
    assertThat(verify(toTable("\"table\": \"t\"")).get(0).columns()).containsExactly("name");
    Verdict keyless = verify(toTable("\"query\": \"SELECT id, name FROM t\"")).get(0);
    assertThat(samples(keyless))
        .hasSize(4)
        .contains("EXTRA id = 1, name = 'name 2': 0 at the source, 1 at the sink");
    assertThat(keyless.notes()).anyMatch(note -> note.contains("only the sink has them: amount"));
  }

  @Test
  void aColumnThatTheSinkLacksAndAValueThatItCannotHoldDiffer() {
    database.execute("ALTER TABLE copy DROP flag, ALTER amount TYPE numeric(12, 1)");
    Verdict verdict = verify(toTable("\"table\": \"t\"")).get(0);
    assertThat(verdict.equal()).isFalse();
    assertThat(verdict.columns()).contains("flag");
    assertThat(samples(verdict)).anyMatch(sample -> sample.contains("column \"amount\""));
  }

  @Test
  void aDifferenceIsNarrowedDownAmongMoreRowsThanCanBeListed() {
    database.execute(
        "CREATE TABLE big AS SELECT 1 AS id, 'x' AS name FROM generate_series(1, 120000)",
        "DROP TABLE copy",
        "CREATE TABLE copy AS SELECT * FROM big OFFSET 1");
    Verdict verdict = verify(toTable("\"table\": \"big\"")).get(0);
    assertThat(samples(verdict))
        .containsExactly("MISSING id = 1, name = 'x': 120000 at the source, 119999 at the sink");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "avro", "jsonl", "sequencefile"})
  void filesEqualTheirSourceWithTransformsAppliedUntilItChanges(String format) {
    String job =
        Jobs.job(
            Jobs.jdbc(database, "\"table\": \"t\""),
            Jobs.file(folder + "/out", format)
                + ", \"transforms\": [{\"type\": \"mask\", \"columns\": \"name\"}]",
            2);
    ladle.run(job);
    assertThat(verify(job))
        .singleElement()
        .matches(verdict -> verdict.equal() && verdict.sinkRows() == 3000);
    database.execute("UPDATE t SET at = at + interval '1 microsecond' WHERE id = 3000");
    assertThat(verify(job).get(0).columns()).containsExactly("at");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aCopyInAnotherDatabaseEqualsItsSourceThoughItsTypesDiffer(String server) {
    try (TestDatabase other = InProcess.database(server)) {
      String job =
          Jobs.job(
              Jobs.jdbc(database, "\"tables\": \"*\""),
              Jobs.jdbc(other, "\"table\": \"${table}\", \"create\": true"));
      ladle.run(job);
      assertThat(verify(job))
          .map(verdict -> verdict.name() + " " + verdict.equal() + samples(verdict))
          .containsExactly("copy true[]", "t true[]");
      other.execute("UPDATE t SET name = 'NAME 9' WHERE id = 9");
      assertThat(verify(job)).map(Verdict::equal).containsExactly(true, false);
    }
  }

  @Test
  void aFileIsComparedWithTheTableThatItWasLoadedInto() throws Exception {
    Path file = Files.writeString(folder.resolve("in.csv"), "Code,amount\nab,1.5\n");
    database.execute("CREATE TABLE loaded (id serial, code char(4), amount numeric(6, 2))");
    String job =
        Jobs.job(
            "{\"type\": \"file\", \"path\": \"" + file + "\"}",
            Jobs.jdbc(database, "\"table\": \"loaded\""));
    ladle.run(job);
    assertThat(verify(job).get(0).equal()).isTrue();
    ladle.run(job);
    assertThat(verify(job).get(0).equal()).isFalse();
  }

  @Test
  void aRunIsVerifiedOnItsOwnSnapshot() {
    String job =
        Jobs.job(Jobs.jdbc(database, "\"table\": \"t\""), Jobs.file(folder + "/out", "parquet"), 2);
    List<Verdict> verdicts =
        ladle
            .engine()
            .runAndVerify(
                ladle.engine().parse(job),
                progress -> {},
                report -> database.execute("DELETE FROM t WHERE id < 10"),
                new Cancellation());
    assertThat(verdicts)
        .singleElement()
        .matches(verdict -> verdict.equal() && verdict.sourceRows() == 3000);
    assertThat(verify(job).get(0).equal()).isFalse();
  }
}
