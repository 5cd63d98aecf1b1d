package io.ladle.internal.cli;

import io.ladle.Ladle;
import io.ladle.api.LadleException;
import io.ladle.api.option.Suggestions;
import io.ladle.internal.cli.view.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads a command line, and runs the subcommand that it names. */
final class CommandSet {

  private final Invocation invocation;
  private final Subcommand.Opener opener;
  private final Map<String, Supplier<Object>> commands = new LinkedHashMap<>();

  CommandSet(Invocation invocation) {
    this(invocation, Ladle::openWithOnly);
  }

  CommandSet(Invocation invocation, Subcommand.Opener opener) {
    this.opener = opener;
    this.invocation = invocation;
    commands.put("demo", DemoCommand::new);
    commands.put("copy", CopyCommand::new);
    commands.put("run", RunCommand::new);
    commands.put("plan", PlanCommand::new);
    commands.put("preview", PreviewCommand::new);
    commands.put("verify", VerifyCommand::new);
    commands.put("tables", TablesCommand::new);
    commands.put("codegen", CodegenCommand::new);
    commands.put("plugins", PluginsCommand::new);
    commands.put("state", StateCommand::new);
    commands.put("cleanup", CleanupCommand::new);
  }

  /** Gives the exit code. */
  int execute(String... args) {
    String first = args.length > 0 ? args[0] : "";
    // Searching the class path takes time, so the commands above do without it.
    if (!commands.containsKey(first)) {
      for (ExternalCommand external : ServiceLoader.load(ExternalCommand.class)) {
        if (external.name().equals(first)) {
          return external.execute(invocation, List.of(args).subList(1, args.length));
        }
        commands.put(external.name(), () -> external);
      }
    }
    commands.put("classpath", ClasspathCommand::new);
    commands.put("schema", SchemaCommand::new);
    commands.put("completion", () -> new CompletionCommand(this::commandLine));
    Terminal terminal = invocation.terminal();
    return commandLine(args)
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setParameterExceptionHandler(this::refuse)
        .setExecutionStrategy(this::dispatch)
        .execute(args);
  }

  private CommandLine commandLine(String... args) {
    CommandSpec root = CommandSpec.create().name("ladle");
    root.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    root.version("Ladle " + Ladle.version());
    root.usageMessage()
        .description("Moves tables between relational databases and files.")
        .footer(
            "%nStart with 'ladle demo' or 'ladle copy --help'. 'ladle COMMAND --help' lists a command's options.");
    CommandLine line = new CommandLine(root);
    // Reading a command's annotations takes time, so a command that is named is the only one added.
    boolean named = args.length > 0 && commands.containsKey(args[0]);
    commands.forEach(
        (name, command) -> {
          if (!named || name.equals(args[0])) {
            line.addSubcommand(name, command.get());
          }
        });
    if (!named) {
      line.addSubcommand(new CommandLine.HelpCommand());
    }
    return line;
  }

  private int dispatch(CommandLine.ParseResult parsed) {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    if (!parsed.hasSubcommand()) {
      parsed.commandSpec().commandLine().usage(invocation.terminal().err());
      return Exit.INVALID.code();
    }
    return ((Subcommand) parsed.subcommand().commandSpec().userObject())
        .execute(invocation, opener)
        .code();
  }

  private int refuse(ParameterException wrong, String[] args) {
    String message = String.valueOf(wrong.getMessage());
    if (wrong instanceof UnmatchedArgumentException unmatched) {
      // What follows a misspelt option may be a password.
      String first = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
      CommandSpec command = wrong.getCommandLine().getCommandSpec();
      if (first.startsWith("-")) {
        List<String> options =
            command.options().stream().map(option -> option.longestName()).toList();
        message = "unknown option " + first + "; " + Suggestions.advice(first, options, "options");
      } else if (command.parent() == null) {
        message =
            "unknown command \""
                + first
                + "\"; "
                + Suggestions.advice(first, commands.keySet(), "commands");
      } else {
        message = "there are too many arguments";
      }
    }
    String name = wrong.getCommandLine().getCommandSpec().qualifiedName();
    LadleException failure =
        new LadleException(Ladle.redactor().redact(message) + "\nSee '" + name + " --help'.");
    new FailureReport(failure, Exit.INVALID)
        .show(invocation.terminal(), List.of(args).contains("--json"));
    return Exit.INVALID.code();
  }
}
