package io.ladle.internal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the commands that a message advises ready to paste. The engine does not know a job's file,
 * so it writes {@code ladle cleanup} or {@code ladle state JOB.json --reset}.
 *
 * @param file the job's file, as the user named it
 * @param variables those of {@code --set}
 * @param pluginFolders those of {@code --plugins}
 */
public record Advice(String file, Map<String, String> variables, List<Path> pluginFolders)
    implements UnaryOperator<String> {
  private static final String COMMAND =
      "(\"?)(?<![\\w/.-])ladle (state|cleanup|verify|tables|plan)\\b(?! - )(?: JOB\\.json)?"
          + "( --reset| --to VALUE|)";

  /** The advice for a Sqoop line, whose job has no file until it is printed. */
  public static String forSqoop(String message) {
    Advice advice = new Advice("job.json", Map.of(), List.of());
    return advice.noting(
        message, "To get job.json, run this line again with --print-job > job.json");
  }

  @Override
  public String apply(String message) {
    return file.equals("-")
        ? noting(message, "Give that command the same job on its standard input.")
        : complete(message);
  }

  /** The message with whole commands, and after it a note if it has any. */
  String noting(String message, String note) {
    String whole = complete(message);
    return whole.equals(message) ? message : whole + "\n" + note;
  }

  private String complete(String message) {
    if (!message.contains("ladle ")) {
      return message;
    }
    return Pattern.compile(COMMAND)
        .matcher(message)
        .replaceAll(found -> Matcher.quoteReplacement(command(found, message)));
  }

  private String command(MatchResult found, String message) {
    StringBuilder line = new StringBuilder("\"ladle " + found.group(2) + " ");
    line.append(quote(file.length() > 1 && file.startsWith("-") ? "./" + file : file));
    if (found.group(2).equals("tables")
        && message.startsWith("$.sink")
        && !Place.isDatabase(file)) {
      line.append(" --sink");
    }
    variables.forEach((name, value) -> line.append(" --set ").append(quote(name + "=" + value)));
    pluginFolders.forEach(folder -> line.append(" --plugins ").append(quote(folder.toString())));
    return line + found.group(3) + (found.group(1).isEmpty() ? "\"" : "");
  }

  /** A word as a shell must be given it. */
  static String quote(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
