package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.Problem;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.cli.view.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure as it is shown.
 *
 * @param failure what went wrong, with no secret in it
 * @param exit how the command ends
 */
record FailureReport(LadleException failure, Exit exit) {

  /** Writes it to standard error, and with {@code --json} as a document too. */
  void show(Terminal terminal, boolean json) {
    if (exit == Exit.CLOSED) {
      return;
    }
    terminal.out().flush();
    List<Problem> problems = problems();
    List<String> faults = faults(terminal);
    if (problems.size() > 1) {
      terminal
          .err()
          .println("error: the job has " + problems.size() + " faults, and nothing was started");
      faults.forEach(fault -> terminal.err().println("  " + Words.lines(fault)));
    } else {
      terminal.err().println("error: " + Words.lines(faults.get(0)));
    }
    if (json) {
      terminal.json(document(terminal));
    }
  }

  Object document(Terminal terminal) {
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("status", exit.name().toLowerCase(Locale.ROOT));
    document.put("error", String.join("\n", faults(terminal)));
    document.put("problems", problems());
    document.put("rowsRead", 0);
    document.put("rowsWritten", exit == Exit.UNKNOWN ? null : landedRows());
    document.put("rowsRejected", 0);
    document.put("tasks", List.of());
    if (failure instanceof PartialLoadException partial) {
      document.put("landedTasks", partial.tasks());
    }
    return document;
  }

  private List<Problem> problems() {
    return failure instanceof InvalidJobException invalid ? invalid.problems() : List.of();
  }

  private List<String> faults(Terminal terminal) {
    return (problems().isEmpty()
            ? Stream.of(String.valueOf(failure.getMessage()))
            : problems().stream().map(Problem::toString))
        .map(terminal.advice())
        .toList();
  }

  private Long landedRows() {
    return failure instanceof PartialLoadException partial ? partial.rows() : 0L;
  }
}
