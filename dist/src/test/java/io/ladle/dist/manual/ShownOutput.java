package io.ladle.dist.manual;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a page says that a command prints. In it, "..." stands for any part of a line, and on a line
 * of its own for any lines. Durations and the width of gaps do not count.
 */
record ShownOutput(String text) {
  /** The lines that only a run of over two seconds prints. */
  private static final String PROGRESS =
      "waiting for the first rows, .*|[\\d,]+ rows?, (publishing|[\\d,]+/s.*)";

  boolean matches(String printed) {
    return plain(printed)
        .matches(plain(text).lines().map(ShownOutput::pattern).collect(Collectors.joining()));
  }

  private static String pattern(String line) {
    return line.equals("...")
        ? "(?s:.*\n)?"
        : Arrays.stream(line.split("\\.\\.\\.", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*", "", "\n"));
  }

  private static String plain(String output) {
    return output
        .lines()
        .map(line -> line.strip().replaceAll("\\s+", " "))
        .filter(line -> !line.isEmpty() && !line.matches(PROGRESS))
        .map(line -> line.replaceAll(" in (\\d+\\.\\d|\\d+ min \\d+) s$", " in a while") + "\n")
        .collect(Collectors.joining());
  }
}
