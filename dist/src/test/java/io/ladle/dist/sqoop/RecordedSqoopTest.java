package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Outcome;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the scripts of {@code cases.txt}, and compares with what the real Sqoop gave for them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RecordedSqoopTest {
  private static final Pattern LOGGED =
      Pattern.compile("(Retrieved|Exported) [0-9]+ records\\.|--last-value .*");

  private final TimeZone usual = TimeZone.getDefault();
  private final TestDatabase postgres;
  private final TestDatabase mysql;

  RecordedSqoopTest() throws IOException {
    postgres = Shell.database("postgres");
    mysql = Shell.database("mysql");
  }

  @AfterAll
  void drop() {
    postgres.close();
    mysql.close();
  }

  @AfterEach
  void restoreTheZone() {
    TimeZone.setDefault(usual);
  }

  Stream<Arguments> cases() throws IOException {
    return Stream.of(Files.readString(Shell.HERE.resolve("cases.txt")).split("\ncase "))
        .skip(1)
        .map(text -> text.strip().lines().toList())
        .map(lines -> Arguments.of(lines.get(0), lines.subList(1, lines.size())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void aScriptGivesWhatSqoopGaveButForTheListedDifferences(
      String name, List<String> steps, @TempDir Path folder) throws Exception {
    TestDatabase database = name.startsWith("pg-") ? postgres : mysql;
    Shell shell = new Shell(database, folder);
    Path recorded = Shell.HERE.resolve("recorded").resolve(name);
    boolean oneTask = steps.stream().anyMatch(step -> step.contains("-m 1"));
    String expected =
        Files.readString(recorded.resolve("transcript")) + Contents.of(recorded, oneTask);
    StringBuilder transcript = new StringBuilder();
    StringBuilder log = new StringBuilder();
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    for (String step : steps) {
      // These tables are made to hold what Sqoop's files cannot, and pg-where-columns has short
      // rows.
      String rest =
          step.substring(step.indexOf(' ') + 1)
              .replaceFirst(
                  "^(import(?= .*(all_types|modern))|export(?= .*pg-where-columns)) ",
                  "$1 -D ladle.allow=ambiguous-text ");
      switch (step.substring(0, step.indexOf(' '))) {
        case "zone" -> TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(rest)));
        case "sql" -> database.execute(rest);
        case "show" ->
            InProcess.column(database.connect(), rest)
                .forEach(row -> transcript.append(row).append('\n'));
        case "sqoop" -> {
          // Sqoop was set to save passwords, which Ladle never does.
          Outcome outcome =
              shell.sqoop(
                  rest.startsWith("job --exec")
                      ? rest + " -- --password " + database.password()
                      : rest);
          log.append(outcome.err()).append('\n');
          transcript.append(outcome.out());
          LOGGED
              .matcher(outcome.err())
              .results()
              .forEach(line -> transcript.append(line.group()).append('\n'));
          transcript.append("exit ").append(outcome.exit()).append('\n');
        }
        case "differs" -> {
          String[] sides = rest.translateEscapes().split(" => ", -1);
          assertThat(expected).as("Sqoop's side of a listed difference").contains(sides[0]);
          expected = expected.replace(sides[0], sides[1]);
        }
        default -> throw new IllegalArgumentException(step);
      }
    }
    assertThat(withoutClock(transcript + Contents.of(folder, oneTask), steps))
        .as(log::toString)
        .isEqualTo(withoutClock(expected, steps));
  }

  /** After {@code lastmodified}, the next value is the time of the run. */
  private static String withoutClock(String text, List<String> steps) {
    return steps.stream().anyMatch(step -> step.contains("lastmodified"))
        ? text.replaceAll(
            "--last-value 20\\d\\d-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d+", "--last-value NOW")
        : text;
  }
}
