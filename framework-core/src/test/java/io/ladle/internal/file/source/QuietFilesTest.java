package io.ladle.internal.file.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.connector.Context;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that no process has open, and that are older than {@code quiet}. */
class QuietFilesTest {

  @TempDir Path folder;

  /** A run in which something happens as soon as it begins to watch its files. */
  private record Watching(Event event) implements Context {
    @Override
    public String runId() {
      return "run";
    }

    @Override
    public boolean allowsRejects() {
      return false;
    }

    @Override
    public Closeable onCancel(Closeable stop) {
      try {
        event.happen(stop);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return () -> {};
    }
  }

  private interface Event {
    void happen(Closeable stop) throws IOException;
  }

  private Set<Entry> busy(String text, int age, Event event) throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), text);
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(age)));
    FileSystem fs = FileSystem.getLocal(new Configuration());
    Entry entry =
        new Entry(fs.getFileStatus(new org.apache.hadoop.fs.Path(file.toUri())), "a.csv", "");
    return new QuietFiles(fs, Duration.ofSeconds(2), any -> true, new Watching(event))
        .busy(List.of(entry));
  }

  @Test
  void textThatEndsMidLineIsLeftIfItGrows() throws IOException {
    assertThat(
            busy(
                "1,12",
                3,
                stop -> Files.writeString(folder.resolve("a.csv"), "3", StandardOpenOption.APPEND)))
        .hasSize(1);
  }

  @Test
  void itIsTakenByTheSameRunOnceItHasBeenQuiet() throws IOException {
    assertThat(busy("1,12", 29, stop -> {})).isEmpty();
  }

  @Test
  void onlyItIsWaitedForAndAStopEndsTheWait() throws IOException {
    assertThat(busy("1,12\n", 3, Closeable::close)).isEmpty();
    assertThatThrownBy(() -> busy("1,12", 3, Closeable::close))
        .isInstanceOf(InterruptedIOException.class);
  }
}
