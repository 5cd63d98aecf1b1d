package io.ladle.internal.cli;

import com.google.common.base.Throwables;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plugin.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

  final Exit execute(Invocation invocation) {
    Terminal terminal = invocation.terminal();
    Log log = new Log(terminal.err());
    log.install(verbose);
    try {
      Plugins plugins = plugins(pluginFolders, invocation);
      run(new Workbench(engine(plugins), plugins, terminal, json, log, invocation.cancellation()));
      return exit();
    } catch (IOException | RuntimeException | Error thrown) {
      LadleException failure = Failures.forUser(thrown, log.secrets());
      new FailureReport(failure, Exit.of(failure)).show(terminal, json);
      if (verbose) {
        terminal.err().println(log.secrets().redact(Throwables.getStackTraceAsString(thrown)));
      }
      return Exit.of(failure);
    }
  }

  static Engine engine(Plugins plugins) {
    Configuration hadoop = new Configuration();
    // After Ctrl-C the job still needs its file systems, to clean up.
    hadoop.setBoolean("fs.automatic.close", false);
    return new Engine(hadoop, plugins);
  }

  /**
   * The user's folders come first, so a plugin in them replaces the installed one. The plugins stay
   * loaded to the end of the process, since drivers leave shutdown hooks.
   */
  static Plugins plugins(List<Path> pluginFolders, Invocation invocation) throws IOException {
    for (Path folder : pluginFolders) {
      if (!Files.isDirectory(folder)) {
        throw new InvalidJobException("--plugins", folder + " is not a folder");
      }
    }
    return new Plugins(
        Stream.concat(pluginFolders.stream(), invocation.pluginFolders().stream()).toList());
  }
}
