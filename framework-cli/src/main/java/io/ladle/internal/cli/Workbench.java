package io.ladle.internal.cli;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Plugins;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * What a subcommand works with.
 *
 * @param engine the engine, with the plugins
 * @param plugins the plugins
 * @param terminal where words go
 * @param json whether the result is wanted as JSON
 * @param log the process's log
 * @param cancellation given on Ctrl-C
 */
record Workbench(
    Engine engine,
    Plugins plugins,
    Terminal terminal,
    boolean json,
    Log log,
    Cancellation cancellation) {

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
      return engine.run(spec, progress, cancellation);
    }
  }
}
