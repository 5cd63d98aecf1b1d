package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.Risk;
import io.ladle.api.job.JobSpec;
import java.io.IOException;

/** Keeps a run from emptying its target with an input that has no rows by mishap. */
public final class EmptyInput {
  private EmptyInput() {}

  /**
   * Reads a source that cannot confirm its rows up to the first good one. This is part of planning,
   * since a direct load empties its target before any task starts.
   */
  static void checkSource(Run run) throws IOException {
    if (!guards(run, run.context())) {
      return;
    }
    TablePlan plan = run.plan();
    JobSpec.Rejects allowed = plan.rejects();
    Probe probe = new Probe(run.context(), allowed == null ? 0 : allowed.max());
    for (TablePlan.PlannedSplit split : plan.splits()) {
      try (BatchReader reader = run.read(split.data(), probe)) {
        if (reader.next() != null) {
          return;
        }
      } catch (LadleException failed) {
        if (probe.hasTooMany()) {
          // The run fails on these rows, and says where they are.
          return;
        }
        throw failed;
      }
    }
    throw new InvalidJobException(
        "$.source",
        "%s has %s, so the job would empty %s. Check what wrote the input, or to go on, %s"
            .formatted(
                plan.source().subject(),
                probe.bad == 0
                    ? "no rows"
                    : "only bad rows (a run without \"rejects\" shows the first)",
                plan.sink().subject(),
                Risk.EMPTY_INPUT.consent()));
  }

  /** Whether a run must have rows to give to its sink, which is asked in the context of a step. */
  public static boolean guards(Run run, Context step) throws IOException {
    return !run.context().allows(Risk.EMPTY_INPUT) && run.replacesRows(step);
  }

  /** The stop of a guarded run that has no row left to publish. */
  public static LadleException allRejected(long rows, boolean direct) {
    return new LadleException(
        "all %d rows were rejected, %s. Run it without \"rejects\" to see why, or to go on, %s"
            .formatted(
                rows,
                direct
                    ? "and the direct load has emptied its target, as an atomic one would not"
                    : "so the job would empty its target",
                Risk.EMPTY_INPUT.consent()));
  }

  /** Stands for a task, and only counts its bad rows. */
  private static final class Probe extends NoTask {

    private final long most;
    private long bad;

    Probe(Context run, long most) {
      super(run);
      this.most = most;
    }

    boolean hasTooMany() {
      return bad > most;
    }

    @Override
    public void reject(BadRow row) {
      bad++;
      if (hasTooMany()) {
        throw new LadleException("too many bad rows");
      }
    }
  }
}
