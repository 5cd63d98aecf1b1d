package io.ladle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file source that loads only what it has not loaded before. */
@Tag("slow")
class NewFilesTest {

  private final Ladle ladle = Ladle.open();
  private Instant clock = Instant.parse("2024-05-01T12:00:00Z");
  private Path inbox;
  private String pattern = "";
  private String mode = "append";
  private Object incremental = true;

  @TempDir Path folder;

  @BeforeEach
  void makeInbox() throws IOException {
    inbox = Files.createDirectory(folder.resolve("inbox"));
  }

  @AfterEach
  void close() {
    ladle.close();
  }

  private Path drop(String name, String rows) throws IOException {
    clock = clock.plusSeconds(60);
    return Files.setLastModifiedTime(
        Files.writeString(inbox.resolve(name), "id,note\n" + rows), FileTime.from(clock));
  }

  private JobBuilder job() {
    return ladle.job(
        From.files(inbox + pattern).format("csv").with("incremental", incremental),
        To.files(folder + "/out").format("csv").with("mode", mode).key("id"));
  }

  private long run() {
    return ladle.run(job().build()).rowsWritten();
  }

  private List<String> loaded() throws IOException {
    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder.resolve("out"), "part-*")) {
      for (Path part : parts) {
        Files.readAllLines(part).stream().skip(1).forEach(rows::add);
      }
    }
    return rows.stream().sorted().toList();
  }

  @Test
  void aFileIsLoadedOnceThoughItIsTouchedRenamedOrAway() throws IOException {
    pattern = "/*.csv";
    drop("b.csv", "1,a\n");
    assertThat(run()).isOne();
    drop("b.csv", "1,a\n");
    Path second = drop("a.csv", "2,b\n");
    assertThat(run()).isOne();
    Files.move(second, folder.resolve("away"));
    Files.delete(inbox.resolve("b.csv"));
    assertThat(run()).isZero();
    Files.move(folder.resolve("away"), inbox.resolve("c.csv"));
    drop("b.csv", "3,c\n");

    run();

    assertThat(loaded()).containsExactly("1,a", "2,b", "3,c");
  }

  @Test
  void onlyTheAddedLinesOfAFileAreLoaded() throws IOException {
    drop("a.csv", "1,a");
    run();
    drop("a.csv", "1,a\r\n2,b\n");
    run();
    drop("a.csv", "1,a\r\n2,b\n3,c\n");

    run();

    assertThat(loaded()).containsExactly("1,a", "2,b", "3,c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append|a.csv|1,xy|a.csv|has changed since
          merge|a.csv|1,abc|a.csv|half written
          append|a.csv|1,ab|b.csv|have their bytes
          append|part-00000|1,xy|part-00001|in place of parts
          """)
  void aFileThatCouldDoubleOrCutARowStopsTheRun(
      String sinkMode, String first, String row, String second, String reason) throws IOException {
    mode = sinkMode;
    Path file = drop(first, "1,ab");
    run();
    Files.delete(file);
    drop(second, row);

    assertThatThrownBy(this::run).hasMessageContainingAll(reason, "changed-files");

    assertThat(loaded()).containsExactly("1,ab");
    ladle.run(job().build().withFullRefresh(true));
    assertThat(loaded()).containsExactly(row);
  }

  @Test
  void aLoadedFileThatIsThenCompressedStopsTheRun() throws IOException {
    Path file = drop("a.csv", "1,a\n");
    run();
    Path packed = inbox.resolve("a.csv.1.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      Files.copy(file, out);
    }
    Files.setLastModifiedTime(packed, FileTime.from(clock));
    Files.delete(file);

    assertThatThrownBy(this::run).hasMessageContaining("has since been compressed");
    assertThat(loaded()).containsExactly("1,a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRotatedLogIsFollowedWhileItsSuccessorIsWritten(boolean grows) throws IOException {
    incremental = Map.of("quiet", 3600);
    Path log = drop("log.csv", "1,a\n");
    run();
    Files.move(grows ? drop("log.csv", "1,a\n2,b\n") : log, inbox.resolve("log.1.csv"));
    Files.writeString(log, "id,note\n3,");
    assertThat(run()).isEqualTo(grows ? 1 : 0);
    drop("log.csv", "3,c\n");

    run();

    assertThat(loaded())
        .containsExactlyElementsOf(grows ? List.of("1,a", "2,b", "3,c") : List.of("1,a", "3,c"));
  }

  @Test
  void aMergeLoadsAChangedFileAgain() throws IOException {
    mode = "merge";
    drop("a.csv", "1,a\n");
    run();
    drop("a.csv", "1,b\n");

    run();

    assertThat(loaded()).containsExactly("1,b");
  }

  @Test
  void aFileThatMayStillBeWrittenWaitsForALaterRun() throws IOException {
    incremental = Map.of("quiet", 3600);
    drop("a.csv", "1,a\n");
    drop("c.csv.tmp", "3,");
    Files.writeString(inbox.resolve("b.csv"), "id,note\n2,");
    assertThat(ladle.run(job().build()).warnings())
        .anyMatch(text -> text.contains("b.csv was still being written"));
    drop("b.csv", "2,b\n");

    run();

    assertThat(loaded()).containsExactly("1,a", "2,b");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFileWhoseWriterHasPausedInsideAValueWaitsUntilItIsClosed() throws IOException {
    drop("a.csv", "1,a\n");
    Path paused = drop("b.csv", "2,12");
    try (OutputStream writer = Files.newOutputStream(paused, StandardOpenOption.APPEND)) {
      assertThat(ladle.run(job().build()).warnings())
          .anyMatch(text -> text.contains("b.csv was still being written"));
      writer.write('3');
    }
    Files.setLastModifiedTime(paused, FileTime.from(clock));

    try (InputStream reader = Files.newInputStream(paused)) {
      assertThat(reader.read()).isPositive();
      run();
    }

    assertThat(loaded()).containsExactly("1,a", "2,123");
  }

  @Test
  void aSetTimeMakesOlderFilesCountAsLoaded() throws IOException {
    drop("a.csv", "1,a\n");
    ladle.setState(job().build(), null, "2024-05-01 12:01:00");
    assertThat(run()).isZero();
    drop("b.csv", "2,b\n");

    run();

    assertThat(loaded()).containsExactly("2,b");
  }

  @Test
  void anEmptiedTargetStopsTheRunOnlyIfItHadRows() throws IOException {
    drop("a.csv", "");
    run();
    drop("b.csv", "1,a\n");
    assertThat(run()).isOne();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder.resolve("out"), "part-*")) {
      for (Path part : parts) {
        Files.delete(part);
      }
    }

    assertThatThrownBy(this::run).hasMessageContaining("no longer has the rows");
  }
}
