package io.ladle.internal.sqoop;

import io.ladle.Ladle;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.internal.message.Failures;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs one of Sqoop's tools. */
public final class Sqoop {
  private static final String VERSION = "Sqoop 1.4.7";

  private final Session session;

  public Sqoop(Session session) {
    this.session = session;
  }

  /** The arguments, with each options file in its place. */
  public static List<String> expand(List<String> words) throws IOException {
    return OptionsFile.expand(words);
  }

  /** Runs a command line that has been {@linkplain #expand expanded}. */
  public void run(List<String> words) throws IOException {
    if (words.isEmpty()) {
      throw new InvalidJobException("sqoop", "name a tool; \"sqoop help\" lists them");
    }
    if (words.get(0).matches("(--?)?help")) {
      help(words.stream().skip(1).findFirst().filter(Flags.BY_TOOL::containsKey));
    } else {
      run(Arguments.parse(words.get(0), words.subList(1, words.size())), Optional.empty());
    }
  }

  /**
   * Runs a tool.
   *
   * @param state for a saved job, where its position is kept
   */
  void run(Arguments arguments, Optional<Path> state) throws IOException {
    if (arguments.has("help")) {
      help(Optional.of(arguments.tool()));
    } else if (arguments.tool().equals("version")) {
      session.terminal().out().println(VERSION + "\nas a command line of Ladle " + Ladle.version());
    } else if (arguments.tool().equals("job")) {
      new SavedJobs(session, arguments).run();
    } else {
      Validation.check(arguments);
      if (arguments.has("jar-file") && !arguments.tool().equals("merge")) {
        session.warn(
            "the class in --jar-file is not run, so give the delimiters that it was generated with as flags");
      }
      List<String> idle =
          arguments.tool().equals("create-hive-table") ? List.of() : HiveFlags.idle(arguments);
      if (!idle.isEmpty()) {
        session.warn(
            "these flags are not used, as in Sqoop, since they go with --hive-import or with --hcatalog-table: "
                + String.join(", ", idle));
      }
      Account account = new Account(session, arguments);
      try {
        if (arguments.has("print-job")) {
          print(arguments, account, state);
        } else {
          work(arguments, account, state);
        }
      } catch (IOException | LadleException failed) {
        throw Failures.forUser(failed, account.secrets());
      }
    }
  }

  private void work(Arguments arguments, Account account, Optional<Path> state) throws IOException {
    PrintWriter out = session.terminal().out();
    switch (arguments.tool()) {
      case "import" -> new Import(session, arguments, account, state).run();
      case "import-all-tables" ->
          new ImportAll(session, account).run(allTables(arguments, account));
      case "export" -> new Export(session, arguments, account).run();
      case "create-hive-table" -> new CreateHiveTable(session, arguments, account).run();
      case "merge" -> new MergeTool(session, arguments, account).run();
      case "eval" -> new Queries(session, account).eval(arguments.require("query"));
      case "list-tables" ->
          new Queries(session, account).tables(arguments.schema()).forEach(out::println);
      case "list-databases" -> new Queries(session, account).databases().forEach(out::println);
      default -> new CodegenTool(session, arguments, account).run();
    }
  }

  private void print(Arguments arguments, Account account, Optional<Path> state)
      throws IOException {
    List<Object> jobs = new ArrayList<>();
    switch (arguments.tool()) {
      case "import" -> jobs.add(new Import(session, arguments, account, state).job());
      case "export" -> jobs.add(new Export(session, arguments, account).job());
      case "create-hive-table" -> jobs.add(new CreateHiveTable(session, arguments, account).job());
      case "merge" ->
          jobs.addAll(
              new MergeTool(session, arguments, account).jobs(arguments.require("target-dir")));
      case "import-all-tables" -> {
        for (Arguments table : allTables(arguments, account)) {
          jobs.add(new Import(session, table, account, Optional.empty()).job());
        }
      }
      default -> throw new InvalidJobException("--print-job", arguments.tool() + " runs no job");
    }
    List<Object> shown = jobs.stream().map(job -> account.printable(job, "")).toList();
    session
        .terminal()
        .json(arguments.tool().matches("import|export|create-hive-table") ? shown.get(0) : shown);
  }

  private List<Arguments> allTables(Arguments arguments, Account account) throws IOException {
    List<String> excluded = arguments.names("exclude-tables").orElse(List.of());
    Queries queries = new Queries(session, account);
    List<String> forbidden = queries.forbiddenTables(arguments.schema());
    if (!excluded.containsAll(forbidden)) {
      throw new InvalidJobException(
          "--exclude-tables",
          "this account may not read all tables. Grant it SELECT on them, or leave them out with --exclude-tables "
              + String.join(
                  ",", Stream.concat(excluded.stream(), forbidden.stream()).distinct().toList()));
    }
    List<Arguments> imports = new ArrayList<>();
    for (String table : queries.tables(arguments.schema())) {
      if (excluded.contains(table)) {
        if (!arguments.has("print-job")) {
          session.terminal().out().println("Skipping table: " + table);
        }
      } else {
        imports.add(arguments.with(Map.of("table", table)));
      }
    }
    return imports;
  }

  private void help(Optional<String> tool) {
    PrintWriter out = session.terminal().out();
    if (tool.isEmpty()) {
      out.println("usage: sqoop COMMAND [ARGS]\n\nAvailable commands:");
      Flags.BY_TOOL.keySet().forEach(name -> out.println("  " + name));
      out.println(
          "\n'sqoop help COMMAND' lists a command's flags. --print-job shows the JSON job in place of running it.");
      return;
    }
    out.println("usage: sqoop " + tool.get() + " [-D property=value] [FLAGS]\n");
    Flags.of(tool.get())
        .forEach(
            (flag, takesValue) ->
                out.println(
                    "  "
                        + (flag.length() == 1 ? "-" : "--")
                        + flag
                        + (takesValue ? " VALUE" : "")));
  }
}
