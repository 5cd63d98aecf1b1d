package io.ladle.internal.cli;

import com.google.common.collect.ImmutableMap;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(description = "Print a completion script for bash and zsh: source <(ladle completion)")
final class CompletionCommand extends Subcommand {
  private final Supplier<CommandLine> commands;

  CompletionCommand(Supplier<CommandLine> commands) {
    this.commands = commands;
  }

  @Override
  void run(Workbench bench) {
    bench.show(
        AutoComplete.bash("ladle", commands.get()),
        script -> ImmutableMap.of("status", "succeeded", "script", script),
        (script, terminal) -> terminal.out().println(script));
  }
}
