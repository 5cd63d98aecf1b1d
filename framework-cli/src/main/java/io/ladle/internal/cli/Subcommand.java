package io.ladle.internal.cli;

import com.google.common.base.Throwables;
import io.ladle.Ladle;
import io.ladle.api.LadleException;
import io.ladle.internal.cli.view.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every subcommand has: the common options, the plugins, and one way to fail. */
@Command(abbreviateSynopsis = true)
abstract class Subcommand {

  @Option(names = "--json", description = "Print one JSON document, and nothing else.")
  private boolean json;

  @Option(names = "--plugins", paramLabel = "DIR", description = "Add a folder of plugins.")
  private List<Path> pluginFolders = new ArrayList<>();

  @Option(
      names = {"-v", "--verbose"},
      description = "Show Hadoop's log and stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does the command's work. */
  abstract void run(Workbench bench) throws IOException;

  /** How a command that has done its work ends. */
  Exit exit() {
    return Exit.DONE;
  }

  /** Whether its JSON is a document on each line. */
  boolean printsLines() {
    return false;
  }

  /** Opens what does the work. */
  @FunctionalInterface
  interface Opener {
    Ladle open(Configuration hadoop, List<Path> pluginFolders) throws IOException;
  }

  final Exit execute(Invocation invocation, Opener opener) {
    Terminal terminal = invocation.terminal();
    Log log = new Log(terminal.err());
    log.install(verbose);
    Workbench bench = null;
    try {

      // It is never closed: drivers leave shutdown hooks, so their plugins must stay loaded.
      Ladle ladle = opener.open(invocation.hadoop(), invocation.pluginFoldersAfter(pluginFolders));
      invocation.signal().thenRun(ladle::stop);
      bench = new Workbench(ladle, terminal, json, log, pluginFolders);
      run(bench);
      return exit();
    } catch (IOException | RuntimeException | Error thrown) {
      LadleException failure = log.secrets().explain(thrown);
      FailureReport report = new FailureReport(failure, Exit.of(failure));
      Terminal shown = bench == null ? terminal : bench.terminal();
      report.show(shown, json && !printsLines());
      if (json && printsLines()) {
        shown.jsonLine(report.document(shown));
      }
      if (verbose) {
        terminal.err().println(log.secrets().redact(Throwables.getStackTraceAsString(thrown)));
      }
      return Exit.of(failure);
    }
  }
}
