package com.example.plugin;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Reads a log as it was when the job was planned. Lines never change, so that is its length. */
@Extension
public final class LogSource implements Source<LogSource.Plan, LogSource.Range> {
  /** What all tasks share: here, nothing beyond the options and the schema. */
  public record Plan() {}

  /** One task's lines, numbered from 0, up to but not including {@code to}. */
  public record Range(int from, int to) {}

  @Override
  public String name() {
    return "log";
  }

  @Override
  public String description() {
    return "Reads a log from a server, over HTTP";
  }

  @Override
  public List<Option<?>> options() {
    return LogClient.OPTIONS;
  }

  @Override
  public Class<Plan> planType() {
    return Plan.class;
  }

  @Override
  public Class<Range> splitType() {
    return Range.class;
  }

  @Override
  public SourcePlan<Plan, Range> plan(Options options, PlanContext context) throws IOException {
    LogClient client = new LogClient(options);
    long size = client.size();
    if (size == 0 && context.expected().isEmpty()) {
      throw context.invalid("log", "has no lines, so its columns are not known; check its name");
    }
    long tasks = Math.max(1, Math.min(size, context.tasks(-1)));
    List<Split<Range>> splits = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Range range = new Range((int) (size * task / tasks), (int) (size * (task + 1) / tasks));
      splits.add(
          new Split<>(
              range,
              "lines " + (range.from() + 1) + " to " + range.to(),
              range.to() - range.from()));
    }
    try (Lines first = client.lines(0, (int) Math.min(1, size))) {
      return new SourcePlan<>(
          FormLines.schemaOf(first.next(), context.expected()),
          new Plan(),
          splits,
          new Explanation(
              "the log " + client.log(),
              Map.of(),
              "Lines that are added meanwhile are left out.",
              List.of()),
          Lease.NONE);
    }
  }

  @Override
  public BatchReader read(
      Options options, Plan plan, Schema schema, Range range, TaskContext context)
      throws IOException {
    FormLines rows = new FormLines(schema);
    Batch batch = new Batch(schema);
    Lines lines = new LogClient(options).lines(range.from(), range.to());
    return new BatchReader() {
      private int read = range.from();

      @Override
      public @Nullable Batch next() throws IOException {
        batch.clear();
        while (!batch.isFull() && read < range.to()) {
          String line = lines.next();
          if (line == null) {
            throw new EOFException("the server's answer ends after line " + read);
          }
          rows.read(line, ++read, batch, context);
        }
        return batch.size() == 0 ? null : batch;
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  @Override
  public Optional<Locator> locator(Options options, Plan plan, Range range) {
    return Optional.of(position -> "line " + position + " of the log");
  }
}
