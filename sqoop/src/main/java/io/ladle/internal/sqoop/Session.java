package io.ladle.internal.sqoop;

import io.ladle.api.data.Schema;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.Advice;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.cli.view.Words;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.spec.Variables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** What the tools share: the engine, the terminal, and Sqoop's way of logging. */
public final class Session {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yy/MM/dd HH:mm:ss", Locale.ROOT);

  private final Engine engine;
  private final Terminal terminal;
  private final Cancellation cancellation;
  private final Consumer<Secrets> hide;
  private final Path home;

  /**
   * A session.
   *
   * @param hide told of what must appear in no message
   * @param home the user's home folder, for saved jobs
   */
  public Session(
      Engine engine,
      Terminal terminal,
      Cancellation cancellation,
      Consumer<Secrets> hide,
      Path home) {
    this.engine = engine;
    this.terminal = terminal;
    this.cancellation = cancellation;
    this.hide = hide;
    this.home = home;
  }

  Engine engine() {
    return engine;
  }

  Terminal terminal() {
    return terminal;
  }

  Path home() {
    return home;
  }

  /** Logs a line under the name of the class of Sqoop's that did, since wrappers parse them. */
  void info(String source, String message) {
    log(terminal, "INFO", source, message);
  }

  void warn(String message) {
    log(terminal, "WARN", "sqoop.Sqoop", message);
  }

  public static void log(Terminal terminal, String level, String source, String message) {
    terminal
        .err()
        .println(
            TIME.format(LocalDateTime.now(ZoneId.systemDefault()))
                + " "
                + level
                + " "
                + source
                + ": "
                + Words.lines(Advice.forSqoop(message)));
  }

  /** Checks a job. Its sink is asked whether it can write only if the job is to run. */
  JobSpec parse(Map<String, Object> job, boolean runs) {
    JobParser parser = engine.parser(Variables.of(Map.of()));
    JobSpec spec = (runs ? parser : parser.withoutSinkCheck()).parse(job, "sqoop");
    hide.accept(engine.secrets(spec));
    return spec;
  }

  /** The columns that a source gives. */
  Schema describe(Account account, Map<String, Object> source) {
    Map<String, Object> job =
        account.job(
            source, Map.of("type", "file", "path", "_ladle-" + UUID.randomUUID()), Map.of());
    return engine.preview(parse(job, false), 0, cancellation).schema();
  }

  /** The folders that a sink writes. */
  List<URI> outputs(Account account, Map<String, Object> sink) throws IOException {
    JobSpec spec =
        parse(account.job(Map.of("type", "file", "path", "_unread"), sink, Map.of()), false);
    return engine.setting(spec.hadoop()).sink(spec.sink().type()).outputs(spec.sink().options());
  }

  JobReport run(Map<String, Object> job) {
    JobReport report;
    try (ProgressDisplay progress = new ProgressDisplay(terminal, System::nanoTime)) {
      report = engine.run(parse(job, true), progress, cancellation);
    }
    report.warnings().forEach(this::warn);
    return report;
  }
}
