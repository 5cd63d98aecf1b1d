package io.ladle.internal.sqoop;

import com.google.common.base.Throwables;
import io.ladle.internal.cli.Exit;
import io.ladle.internal.cli.ExternalCommand;
import io.ladle.internal.cli.Invocation;
import io.ladle.internal.cli.Log;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Plugins;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

/** It reads its own arguments, and ends as Sqoop does: with 0, or with a log line and 1. */
@Command(description = "Run a Sqoop 1.4.7 command line; see 'ladle sqoop help'.")
public final class SqoopCommand implements ExternalCommand {

  @Override
  public String name() {
    return "sqoop";
  }

  @Override
  public int execute(Invocation invocation, List<String> given) {
    Log log = new Log(invocation.terminal().err());
    boolean verbose = given.contains("--verbose");
    log.install(verbose);
    Cancellation cancellation = new Cancellation();
    invocation.signal().thenRun(cancellation::cancel);
    try {
      List<String> words = Sqoop.expand(given);
      List<Path> folders =
          IntStream.range(1, words.size())
              .filter(i -> words.get(i - 1).equals("--plugins"))
              .mapToObj(i -> Path.of(words.get(i)))
              .toList();
      Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
      new Sqoop(
              new Session(
                  new Engine(
                      invocation.hadoop(), new Plugins(invocation.pluginFoldersAfter(folders))),
                  invocation.terminal(),
                  cancellation,
                  log::hide,
                  home))
          .run(words);
      return Exit.DONE.code();
    } catch (IOException | RuntimeException | Error thrown) {
      Session.log(
          invocation.terminal(),
          "ERROR",
          "sqoop.Sqoop",
          String.valueOf(log.secrets().explain(thrown).getMessage()));
      if (verbose) {
        invocation
            .terminal()
            .err()
            .println(log.secrets().redact(Throwables.getStackTraceAsString(thrown)));
      }
      return Exit.FAILED.code();
    }
  }
}
