package io.ladle.dist.nightly;

import static io.ladle.dist.nightly.Nightly.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.nightly.Nightly.Target;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cursors of text, and of several columns. */
@Tag("slow")
class CursorTest {

  private static final String NOON = "TIMESTAMP '2024-05-01 12:00:00'";

  @TempDir Path folder;

  private static String notes(int first, String... notes) {
    return IntStream.range(0, notes.length)
        .mapToObj(
            i ->
                "(%d, %s)"
                    .formatted(
                        first + i,
                        notes[i] == null ? "NULL" : "'" + notes[i].replace("'", "''") + "'"))
        .collect(Collectors.joining(", ", "INSERT INTO t (id, note) VALUES ", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres|ALTER note TYPE text COLLATE "und-x-icu"|Zé'
          postgres|ALTER note TYPE text COLLATE "C"|b
          mysql|MODIFY note varchar(20) CHARSET latin1 COLLATE latin1_swedish_ci|["["]
          mariadb|MODIFY note varchar(20) COLLATE utf8mb4_bin|b
          mysql|MODIFY note text COLLATE utf8mb4_0900_ai_ci|Zé'
          mariadb|MODIFY note longtext COLLATE utf8mb4_bin|b
          """,
      quoteCharacter = '`')
  void textFollowsTheColumnsCollation(String server, String change, String highest)
      throws Exception {
    try (Nightly job = new Nightly(server, Target.TABLE, folder).by("\"note\"")) {
      job.source().execute("ALTER TABLE t " + change, notes(1, ""));
      job.run();
      job.source().execute(notes(2, "[", "a", "B", null));
      assertThat(job.run().rowsWritten()).isEqualTo(4);
      job.source().execute(notes(6, "B", "b", "Zé'", "A"));

      assertThat(job.run().rowsWritten()).isEqualTo(4);

      assertThat(job.run().rowsWritten()).isZero();
      assertThat(job.positions().read().get(0).position().last()).isEqualTo(highest);
      job.isWhole();
    }
  }

  @Test
  void uuidsAreText() throws Exception {
    String add =
        "INSERT INTO t (id, note) SELECT i, lpad(to_hex(i), 32, '0')::uuid FROM generate_series(%d, %d) i";
    try (Nightly job = new Nightly("postgres", Target.FILES, folder).by("\"note\"")) {
      job.source().execute("ALTER TABLE t ALTER note TYPE uuid USING NULL", add.formatted(1, 99));
      job.run();
      job.source().execute(add.formatted(100, 120));

      assertThat(job.run().rowsWritten()).isEqualTo(21);

      job.isWhole();
    }
  }

  @Test
  void aLaterColumnOrdersMoreTiesThanAPositionRemembers() throws Exception {
    String add = "INSERT INTO t SELECT i, " + NOON + " FROM generate_series(%d, %d) i";
    try (Nightly job = new Nightly("postgres", Target.FILES, folder).by("[\"at\", \"id\"]")) {
      job.source().execute("ALTER TABLE t DROP CONSTRAINT t_pkey", add.formatted(1, 100_500));
      job.run();
      job.source().execute(add.formatted(100_501, 101_500));

      assertThat(job.run().rowsWritten()).isEqualTo(1000);

      assertThat(job.positions().read().get(0).position().last())
          .isEqualTo("[\"2024-05-01 12:00:00\",\"101500\"]");
      job.isWhole();
    }
  }

  @Test
  void aTimeInTheFirstColumnKeepsItsOverlapAndItsFuture() throws Exception {
    try (Nightly job =
        new Nightly("postgres", Target.TABLE, folder)
            .by("{\"column\": [\"at\", \"id\"], \"overlap\": \"1h\"}")) {
      job.source()
          .execute(
              "ALTER TABLE t DROP CONSTRAINT t_pkey",
              insert(1000, 1999, NOON + " - interval '1 minute'"),
              insert(2000, 2000, NOON),
              insert(9000, 9000, "'9999-01-01'"));
      job.run();
      job.source()
          .execute(
              insert(1, 999, NOON + " - interval '1 minute'"),
              insert(3000, 3999, "localtimestamp"));

      assertThat(job.run().rowsWritten()).isEqualTo(1999);

      job.isWhole();
    }
  }

  @Test
  void aPositionOfSeveralColumnsCanBeSet() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.FILES, folder).by("[\"note\", \"id\"]")) {
      job.source().execute(notes(1, "a", "b", "b", "b", "c"));
      assertThatThrownBy(() -> job.positions().set(Optional.of("b"), Optional.empty()))
          .hasMessageContaining("does not fit");

      job.positions().set(Optional.of("b, 3"), Optional.empty());
      job.run();

      assertThat(job.copied("id")).containsExactly("4", "5");
    }
  }

  @Test
  void noMaskedColumnOfACursorIsStoredWithTheTarget() {
    try (Nightly job = new Nightly("postgres", Target.FILES, folder).by("[\"id\", \"note\"]")) {
      String masked =
          job.job()
              .replace(
                  "\"tasks\"",
                  "\"transforms\": [{\"type\": \"mask\", \"columns\": \"note\"}], \"tasks\"");

      assertThatThrownBy(() -> job.engine().run(job.engine().parse(masked)))
          .hasMessageContaining("\"note\" is masked");
    }
  }

  @Test
  void textThatIsTooLongForMySqlToSortIsNoCursor() {
    try (Nightly job = new Nightly("mysql", Target.FILES, folder).by("\"note\"")) {
      job.source().execute("ALTER TABLE t MODIFY note text", notes(1, "a".repeat(769)));

      assertThatThrownBy(job::run).hasMessageContaining("too long");
    }
  }

  @Test
  void anEnumOfMySqlIsNoCursor() {
    try (Nightly job = new Nightly("mysql", Target.FILES, folder).by("\"note\"")) {
      job.source().execute("ALTER TABLE t MODIFY note enum('z', 'a')");

      assertThatThrownBy(job::run).hasMessageContaining("does not sort as it compares");
    }
  }
}
