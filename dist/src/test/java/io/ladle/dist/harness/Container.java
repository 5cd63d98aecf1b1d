package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** The JVM of a task attempt or of an application master. */
public record Container(ProcessHandle process, List<String> arguments) {
  /** Ends it with no chance to clean up, as when its machine fails. */
  public void kill() throws Exception {
    assertThat(process.destroyForcibly()).as("the container was killed").isTrue();
    Await.until("the container has gone", () -> !process.isAlive());
  }

  /** Suspends it, so that it does not learn what the database goes on to do. */
  public void freeze() throws Exception {
    new Command(Path.of("."), "sh", "-c", "kill -STOP " + process.pid()).run().succeeded();
  }

  /** The attempt's name, which ends in its task's number and its own: {@code _m_000001_0}. */
  public String attempt() {
    return arguments.stream().filter(word -> word.startsWith("attempt_")).findFirst().orElseThrow();
  }
}
