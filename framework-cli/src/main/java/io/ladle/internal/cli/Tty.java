package io.ladle.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.ladle.internal.cli.view.Words;
import java.io.Console;
import java.io.File;
import java.io.IOException;
import java.util.Optional;

/**
 * The terminal that the user sits at. Java's own console is absent once a pipe is on either side of
 * the command, and does not know its width, so this uses {@code stty}.
 *
 * @param onError whether standard error is a terminal
 */
record Tty(boolean onError) {
  private static final String READ_UNSEEN =
      """
      trap 'stty echo; echo >/dev/tty' EXIT; trap 'exit 1' INT TERM
      stty -echo && printf %s "$1" >/dev/tty && IFS= read -r line && printf %s "$line"
      """;

  boolean isPresent() {
    return onError || console().isPresent();
  }

  Optional<String> readSecret(String prompt) {
    String shown = Words.line(prompt);
    Optional<Console> console = console();
    return (console.isPresent()
            ? Optional.ofNullable(console.get().readPassword("%s", shown)).map(String::new)
            : output("sh", "-c", READ_UNSEEN, "sh", shown))
        .filter(secret -> !secret.isEmpty());
  }

  /** The width of standard output: that in COLUMNS, or the terminal's, or else no limit. */
  static int columns() {
    return Optional.ofNullable(System.getenv("COLUMNS"))
        .or(() -> console().flatMap(console -> output("stty", "size")))
        .map(size -> Ints.tryParse(size.strip().replaceFirst(".* ", "")))
        .filter(columns -> columns > 0)
        .orElse(Integer.MAX_VALUE);
  }

  /** Java 22 to 24 have a console even with no terminal. */
  private static Optional<Console> console() {
    Optional<Console> console = Optional.ofNullable(System.console());
    try {
      return console.isEmpty()
              || Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console.get()))
          ? console
          : Optional.empty();
    } catch (ReflectiveOperationException before22) {
      return console;
    }
  }

  private static Optional<String> output(String... command) {
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(new File("/dev/tty"))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String text = new String(process.getInputStream().readAllBytes(), UTF_8);
      return process.onExit().join().exitValue() == 0 ? Optional.of(text) : Optional.empty();
    } catch (IOException noTerminal) {
      return Optional.empty();
    }
  }
}
