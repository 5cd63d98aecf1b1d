package io.ladle.internal.engine;

import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.spec.Setting;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives a job the sink keys with which its rows replace those of its targets. */
final class FullRefresh {

  private FullRefresh() {}

  static JobSpec of(JobSpec job, Setting setting) {
    Sink<?, ?> sink = setting.sink(job.sink().type());
    if (!(sink instanceof PositionKeeper keeper)) {
      throw new InvalidJobException(
          "--full-refresh",
          "the sink %s cannot replace its rows in one commit with a position; empty the target, and run \"ladle state JOB.json --reset\""
              .formatted(sink.name()));
    }
    Set<Problem> found = new LinkedHashSet<>();
    Problems problems = (key, message) -> found.add(new Problem("$.sink." + key, message));
    UnaryOperator<JobSpec.Parts> replacing =
        parts -> {
          Options keys = keeper.forRefresh(parts.sink().options(), problems);
          sink.check(keys, problems);
          return parts.withSink(keys);
        };
    JobSpec refreshing =
        job.withParts(
            replacing.apply(job.parts()), Maps.transformValues(job.each(), replacing::apply));
    if (!found.isEmpty()) {
      throw new InvalidJobException(List.copyOf(found));
    }
    return refreshing;
  }
}
