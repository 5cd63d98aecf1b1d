package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import io.ladle.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;

/** A server from this machine's programs that no other test uses, so one may shut it down. */
public final class OwnServer implements AutoCloseable {

  private final Process script;
  private final BufferedReader answers;
  private final Writer commands;
  private final String url;

  /** Starts {@code postgres} or {@code mysql}, or skips the test if only Docker could. */
  public OwnServer(String kind) throws IOException, InterruptedException {
    assumeTrue(script("find", kind).waitFor() == 0, kind + " is not installed");
    script = script("run", kind);
    answers = script.inputReader(UTF_8);
    commands = script.outputWriter(UTF_8);
    url = answers.readLine();
    assertThat(url).as("the URL of a new " + kind).isNotNull();
  }

  private static Process script(String command, String kind) throws IOException {
    String text =
        Resources.toString(Resources.getResource(TestDatabase.class, "test-server.sh"), UTF_8);
    return new ProcessBuilder("bash", "-c", text, "test-server.sh", command, kind)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /** Its URL, with an administrator's user and password. */
  public String url() {
    return url;
  }

  public void shutDown() {
    tell("down");
  }

  /** Ends it with no checkpoint, so that it must recover from its log. */
  public void crash() {
    tell("crash");
  }

  /** Starts it again, on the same port and data. */
  public void start() {
    tell("up");
  }

  private void tell(String command) {
    try {
      commands.write(command + "\n");
      commands.flush();
      assertThat(answers.readLine()).isEqualTo(command);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    commands.close();
    script.onExit().join();
  }
}
