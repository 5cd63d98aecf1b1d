package io.ladle.dist.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A command line to run as a user would, in a folder and with none of the build's settings. */
public final class Command {
  private final ProcessBuilder builder;

  /** The words are passed as they are, with no shell between. */
  public Command(Path folder, String... words) {
    builder = new ProcessBuilder(new ArrayList<>(List.of(words))).directory(folder.toFile());
    builder.environment().keySet().removeIf(Command::isSetting);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
  }

  static boolean isSetting(String variable) {
    return variable.matches("(HADOOP|HIVE|LADLE|PG|MYSQL|AWS|KRB5).*");
  }

  /** Sets a variable of the environment. */
  public Command with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  /** Runs the command through another, such as {@code env}. */
  public Command under(String... words) {
    builder.command().addAll(0, List.of(words));
    return this;
  }

  /** Lets SIGINT through even if this build, started in the background, ignores it. */
  public Command interruptible() {
    return under("env", "--default-signal=INT");
  }

  /** Starts the command, for the caller to close. */
  public Running start() throws IOException {
    Path out = Files.createTempFile("ladle", ".out");
    Path err = Files.createTempFile("ladle", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    process.getOutputStream().close();
    return new Running(process, out, err);
  }

  /** Runs the command to its end. */
  public Outcome run() throws Exception {
    try (Running running = start()) {
      return running.finish();
    }
  }
}
