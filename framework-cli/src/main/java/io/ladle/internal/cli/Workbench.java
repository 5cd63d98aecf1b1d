package io.ladle.internal.cli;

import io.ladle.JobReader;
import io.ladle.Ladle;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.Terminal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What a subcommand works with. */
final class Workbench {
  private static final List<String> STANDARD_OUTPUT = List.of("-", "/dev/stdout", "/dev/fd/1");

  private final Ladle ladle;

  private final boolean json;
  private final Log log;
  private final List<Path> pluginFolders;
  private final Map<String, Optional<String>> answers = new HashMap<>();
  private Terminal terminal;

  /**
   * A bench for one command.
   *
   * @param json whether the result is wanted as JSON
   * @param pluginFolders those that the command line adds
   */
  Workbench(Ladle ladle, Terminal terminal, boolean json, Log log, List<Path> pluginFolders) {
    this.ladle = ladle;

    this.terminal = terminal;
    this.json = json;
    this.log = log;
    this.pluginFolders = pluginFolders;
  }

  Ladle ladle() {
    return ladle;
  }

  Terminal terminal() {
    return terminal;
  }

  boolean json() {
    return json;
  }

  Log log() {
    return log;
  }

  /** A reader of jobs that asks for a missing password, if this runs on a terminal. */
  JobReader reader(Map<String, String> variables) {
    return ladle.reader(variables).asking(this::ask);
  }

  private Optional<String> ask(String prompt, BooleanSupplier needed) {
    Tty tty = new Tty(terminal.interactive());
    return answers.computeIfAbsent(
        prompt,
        asked ->
            tty.isPresent() && needed.getAsBoolean() ? tty.readSecret(asked) : Optional.empty());
  }

  /** Checks a job, and keeps its secrets out of the log from then on. */
  JobSpec read(JobReader reader, Map<String, Object> keys, String defaultName) {
    JobSpec job = reader.job(keys, defaultName);
    log.hide(reader.redactor());
    return job;
  }

  /** The advice for a job's file, with the flags that any other command on it needs too. */
  Advice adviceFor(String file, Map<String, String> variables) {
    return new Advice(file, variables, pluginFolders);
  }

  /** Rewords later errors and warnings. */
  void advise(UnaryOperator<String> advice) {
    terminal =
        new Terminal(
            terminal.out(),
            terminal.err(),
            terminal.interactive(),
            text -> log.secrets().redact(advice.apply(text)));
  }

  /** If a sink writes standard output, all later words go to standard error. */
  void leaveOutputTo(Map<String, Object> sink) {
    if (sink.get("path") instanceof String path && STANDARD_OUTPUT.contains(path)) {
      terminal =
          new Terminal(terminal.err(), terminal.err(), terminal.interactive(), terminal.advice());
    }
  }

  /** Shows a result in the form that was asked for. */
  <T> void show(T result, Function<T, Object> asJson, BiConsumer<T, Terminal> asText) {
    if (json) {
      terminal.json(asJson.apply(result));
    } else {
      asText.accept(result, terminal);
    }
  }

  ProgressDisplay progress() {
    return new ProgressDisplay(terminal, System::nanoTime);
  }

  /** Runs a job, and shows its progress meanwhile. */
  JobReport run(JobSpec spec) {
    try (ProgressDisplay progress = progress()) {
      return ladle.start(spec, progress).await();
    }
  }
}
