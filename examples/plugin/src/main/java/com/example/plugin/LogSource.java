package com.example.plugin;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableSource;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log, or many, as they were when the job was planned. Lines never change, so a log's
 * length is both its snapshot and its position.
 */
public final class LogSource
    implements TableSource<LogSource.Plan, LogSource.Range>, IncrementalSource {
  private static final Option<Boolean> FOLLOW =
      Option.flag("follow", "Whether a run reads only the lines that are new since the last")
          .orElse(false);

  /** What the tasks of one log share. */
  public record Plan(String log) {}

  /** One task's lines, numbered from 0, up to but not including {@code to}. */
  public record Range(int from, int to) {}

  @Override
  public String name() {
    return "log";
  }

  @Override
  public String description() {
    return "Reads logs from a server, over HTTP";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(LogClient.URL, LogClient.TOKEN, LogClient.LOG, TablePatterns.KEY, FOLLOW);
  }

  @Override
  public void check(Options options, Problems problems) {
    if (options.has(LogClient.LOG) == readsMany(options)) {
      problems.add("log", "set either this or \"tables\"");
    }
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
    return planLog(new LogClient(options), context);
  }

  @Override
  public Tables<Plan, Range> tables(Options options, PlanContext context) throws IOException {
    List<TableName> picked =
        TablePatterns.pick(
            options,
            LogClient.names(options).stream().map(TablePatterns.Candidate::of).toList(),
            context);
    return new Tables<>() {
      @Override
      public List<TableName> names() {
        return picked;
      }

      @Override
      public SourcePlan<Plan, Range> plan(TableName table, PlanContext own) throws IOException {
        return planLog(new LogClient(options, table.name()), own);
      }
    };
  }

  private static SourcePlan<Plan, Range> planLog(LogClient client, PlanContext context)
      throws IOException {
    Optional<PositionTracker> tracker = context.positions();
    long start = 0;
    if (tracker.isPresent()) {
      start = tracker.get().start(client.log()).map(at -> Long.parseLong(at.last())).orElse(0L);
    }
    long size = client.size();
    if (size == 0 && context.expected().isEmpty()) {
      throw context.invalid("log", "has no lines, so its columns are not known; check its name");
    }
    long count = size - start;
    if (count < 0) {
      throw new LadleException(
          "the log %s has %d lines, but its position is %d. To read it from its start, %s"
              .formatted(client.log(), size, start, PositionTracker.RESET));
    }
    tracker.ifPresent(position -> position.end(Map.of(Position.LAST, size), count > 0));
    long tasks = Math.max(1, Math.min(count, context.tasks(-1)));
    List<Split<Range>> splits = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Range range =
          new Range(
              (int) (start + count * task / tasks), (int) (start + count * (task + 1) / tasks));
      splits.add(
          new Split<>(
              range,
              "lines " + (range.from() + 1) + " to " + range.to(),
              range.to() - range.from()));
    }
    try (BoundedLines first = client.lines(0, (int) Math.min(1, size))) {
      return SourcePlan.of(
          FormLines.schemaOf(first.next(), context.expected()),
          new Plan(client.log()),
          splits,
          Explanation.of(
              "the log " + client.log(), "Lines that are added meanwhile are left out."));
    }
  }

  @Override
  public BatchReader read(
      Options options, Plan plan, Schema schema, Range range, TaskContext context)
      throws IOException {
    FormLines rows = new FormLines(schema);
    Batch batch = new Batch(schema);
    BoundedLines lines = new LogClient(options, plan.log()).lines(range.from(), range.to());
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
    return Optional.of(position -> "line " + position + " of the log " + plan.log());
  }

  @Override
  public boolean isIncremental(Options options) {
    return options.get(FOLLOW);
  }

  @Override
  public Options whole(Options options) {
    return options.without(FOLLOW);
  }

  @Override
  public Map<String, Object> after(String value) {
    if (!value.matches("[0-9]{1,9}")) {
      throw new InvalidJobException("--to", "expected a number of lines");
    }
    return Map.of(Position.LAST, Integer.parseInt(value));
  }

  @Override
  public String describe(Position position) {
    return "after line " + position.last();
  }
}
