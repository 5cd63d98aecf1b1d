package io.ladle.internal.cli;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords what the engine says of a job's keys for the user of {@code copy}, who gave flags.
 *
 * @param commands the advice for the file of {@code --save}, or for one that it could write
 * @param saved whether that file is there
 * @param sinkTable the flag that named the target's table
 */
record CopyAdvice(Advice commands, boolean saved, Place from, Place to, String sinkTable)
    implements UnaryOperator<String> {
  private static final String FLAGS = "table|tables|query|where|columns|mode|key|format|tasks";

  @Override
  public String apply(String message) {
    if (message.startsWith("$.state:")) {
      return "--incremental: a single file or a pipe has no place for the position; give a folder or a table as TO, or write a job that has \"state\"";
    }
    String text = withCommands(message);
    text =
        Pattern.compile("^\\$\\.(\\w+)(?:\\.(\\w+))?([^:]*):")
            .matcher(text)
            .replaceFirst(
                path ->
                    Matcher.quoteReplacement(
                        flag(path.group(1), path.group(2) == null ? "" : path.group(2)) + ":"));
    text =
        text.replaceAll("\"(" + FLAGS + ")\": \"(\\w+)\"", "--$1 $2")
            .replaceAll(
                "(?<=\\b(?:[sS]et|[lL]ower|with|give|a|or|in) )\"(" + FLAGS + ")\"(?!:)", "--$1")
            .replaceAll(
                "add \"allow\": \\[\"([\\w-]+)\"] to the job \\([^)]*\\)", "add --allow $1");
    text =
        Pattern.compile("\"types\": \\{\"\\*\": \"infer\", \"(.*)\": \"string\"}")
            .matcher(text)
            .replaceFirst(
                types ->
                    Matcher.quoteReplacement(
                        "--source " + Advice.quote("types." + types.group(1) + "=string")));
    return Pattern.compile("\\b(?:[sS]et|[aA]dd|raise|with) \"\\w+\"").matcher(text).find()
        ? text
            + "\nGive a source's or sink's key as --source KEY=VALUE or --sink KEY=VALUE; for any other, "
            + (saved ? "" : "add --save " + commands.file() + ", ")
            + "edit the job, and use \"ladle run %s\".".formatted(Advice.quote(commands.file()))
        : text;
  }

  private String withCommands(String message) {
    Place place = message.startsWith("$.sink") ? to : from;
    if (message.contains("ladle tables") && !saved) {
      return new Advice(place.withoutSecrets(), commands.variables(), commands.pluginFolders())
          .apply(message);
    }
    return saved
        ? commands.apply(message)
        : commands.noting(
            message,
            "To get %1$s, run this line again with --save %1$s".formatted(commands.file()));
  }

  private String flag(String part, String key) {
    Map<String, String> places = Map.of("source", "FROM", "sink", "TO");
    if (!places.containsKey(part)) {
      return "--" + part;
    }
    if (List.of("", "url", "connection", "path").contains(key)) {
      return places.getOrDefault(part, "");
    }
    if (part.equals("sink") && key.equals("table")) {
      return sinkTable;
    }
    return key.matches(FLAGS + "|incremental") ? "--" + key : "--" + part + " " + key;
  }
}
