package io.ladle.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.internal.cli.view.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** The process: its streams, its signals and its exit code. */
public final class Main {

  private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(90);

  private Main() {}

  public static void main(String[] args) {

    Terminal terminal =
        new Terminal(
            new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
            new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            Boolean.getBoolean("ladle.terminal"));
    // Hadoop is silent until the command has read its flags.
    new Log(terminal.err()).install(false);
    DefaultMetricsSystem.setInstance(new UnpublishedMetrics());
    CompletableFuture<Boolean> hadoopFree = new CompletableFuture<>();
    if (args.length > 0 && List.of("run", "copy").contains(args[0])) {
      WarmUp.start(hadoopFree);
    } else {
      hadoopFree.complete(true);
    }
    // A driver that prints must not spoil the one document of --json.
    System.setOut(System.err);
    CompletableFuture<Boolean> signal = new CompletableFuture<>();
    CompletableFuture<Integer> exit = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> onSignal(signal, exit)));

    List<Path> plugins =
        Stream.ofNullable(System.getProperty("ladle.home"))
            .map(home -> Path.of(home, "plugins"))
            .toList();
    try {
      exit.complete(
          new CommandSet(new Invocation(terminal, plugins, signal, hadoopFree)).execute(args));
    } finally {
      exit.complete(Exit.FAILED.code());
    }
    System.exit(exit.join());
  }

  /** On Ctrl-C or a kill: stops the job, and lets it clean up. */
  private static void onSignal(CompletableFuture<Boolean> signal, CompletableFuture<Integer> exit) {
    if (exit.isDone()) {
      return;
    }
    signal.complete(true);
    int code =
        exit.completeOnTimeout(Exit.UNKNOWN.code(), TIME_TO_CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
            .join();
    // The signal's own code would say that nothing was published.
    if (code != Exit.FAILED.code()) {
      Runtime.getRuntime().halt(code);
    }
  }
}
