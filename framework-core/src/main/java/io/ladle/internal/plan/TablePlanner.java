package io.ladle.internal.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.merge.Merging;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Options;
import io.ladle.api.position.Drift;
import io.ladle.api.position.Move;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.table.DefinedSource;
import io.ladle.api.transform.Transform;
import io.ladle.internal.s3.S3Schemes;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Asks the source, transforms and sink of one table for their plans. It changes nothing.
 *
 * @param transforms the table's, without their secret keys
 * @param movesPositions whether any table of the run has a position
 */
record TablePlanner(
    JobSpec spec,
    List<PlannedPart> transforms,
    JobScope scope,
    RunContext run,
    OptionalInt rowLimit,
    boolean movesPositions) {
  /** How the source is asked. */
  @FunctionalInterface
  interface SourcePlanner {
    SourcePlan<?, ?> plan(PlanContext context) throws IOException;
  }

  /**
   * Plans the table.
   *
   * @param many whether the job asks for many tables
   * @param writes whether the sink is asked too
   */
  TablePlan plan(
      SourcePlanner table, boolean many, boolean writes, Optional<TablePositionTracker> tracker)
      throws IOException {
    Setting setting = scope.setting();
    Source<?, ?> source = setting.source(spec.source().type());
    Sink<?, ?> sink = setting.sink(spec.sink().type());
    Options sourceKeys = spec.source().options();
    List<Problem> sinkFaults = new ArrayList<>();
    if (rowLimit.isPresent()) {
      // A preview writes nothing, so it is still of use when, say, the target exists.
      sink.check(
          spec.sink().options(),
          (key, message) -> sinkFaults.add(new Problem("$.sink." + key, message)));
    }
    List<Column> stored =
        sinkFaults.isEmpty() ? sink.expected(spec.sink().options(), run) : List.of();
    List<Column> expected = beforeTransforms(stored);
    List<URI> inputs = source.inputs(sourceKeys);
    boolean replaces =
        writes
            && rowLimit.isEmpty()
            && sink instanceof PositionKeeper keeper
            && keeper.matchesKeys(spec.sink().options());
    PartContext ofSource = new PartContext("$.source", run, spec, setting, many, rowLimit);
    PartContext ofSink = new PartContext("$.sink", run, spec, setting, many, rowLimit);
    for (PartContext context : List.of(ofSource, ofSink)) {
      context.expected = expected;
      context.inputs = inputs;
      context.positions = tracker.map(PositionTracker.class::cast);
      context.movesPositions = movesPositions;
      context.replacesRows = replaces;
    }

    ofSource.oneTask = writes && sinkFaults.isEmpty() && sink.needsOneTask(spec.sink().options());
    ofSource.compares = !writes && rowLimit.isEmpty();
    if (setting.mirrors(spec.sink())
        && setting
            .incremental(spec.source())
            .filter(s -> !s.findsDeletes(sourceKeys))
            .isPresent()) {
      throw new InvalidJobException(
          "$.source.incremental",
          "this source cannot tell a mirror which rows are gone; remove this, or choose another mode");
    }
    if (rowLimit.isEmpty()) {
      ofSource.wishes =
          read ->
              SourceWishes.of(
                  wishes(sink, stored, writes), read, new TransformChain(transforms, read, scope));
    }
    Optional<ColumnDrift> drift =
        tracker
            .filter(own -> source instanceof DefinedSource && rowLimit.isEmpty())
            .map(
                own ->
                    new ColumnDrift(
                        spec,
                        sink,
                        own,
                        stored,
                        read -> new TransformChain(transforms, read, scope)));
    ofSource.drift = drift.map(Drift.class::cast);
    ofSink.drift = ofSource.drift;
    SourcePlan<?, ?> reading = table.plan(ofSource);
    DroppedColumns dropped =
        drift.map(own -> own.settle(reading.schema())).orElse(DroppedColumns.NONE);
    Optional<Move> move = tracker.flatMap(PositionTracker::move);

    TransformChain chain = new TransformChain(transforms, dropped, reading.schema(), scope);
    if (spec.state().isEmpty() && rowLimit.isEmpty()) {
      ConcealedPlan.checkPosition(reading.schema(), chain.lineage(), move);
    }
    Schema shaped = chain.schema();
    Coverage read = coverage(source, reading);
    ofSink.coverage = read == Coverage.WHOLE && !chain.keepsRows() ? Coverage.SELECTED : read;
    ofSink.extent = extent(source, reading, chain);
    if (source instanceof DefinedSource<?, ?> defined) {
      ofSink.definer =
          () -> definition(defined, reading).map(found -> chain.follow(found, reading.schema()));
    }
    if (!AbsentValues.survives(reading.schema(), shaped)) {
      throw new InvalidJobException(
          "$.transforms",
          "with \"absent\": \"unchanged\" no column may be removed or moved; choose them with the source's \"columns\"");
    }
    if (Merging.class.isAssignableFrom(sink.planType())) {
      // The shuffle fills absent values in before the sink sees a row.
      shaped = AbsentValues.removeFrom(shaped);
    }
    SinkPlan<?> writing =
        writes && sinkFaults.isEmpty()
            ? planSink(sink, shaped, ofSink)
            : unplanned(shaped, sinkFaults);
    if (writing.direct() && move.isPresent()) {
      throw new InvalidJobException(
          "$.sink",
          "an incremental position moves in one commit with all its rows, so tasks cannot commit by themselves; use \"commit\": \"atomic\"");
    }
    SourcePlan<?, ?> shown = ConcealedPlan.of(reading, chain.lineage(), move);
    TablePlan plan = assemble(shown, dropped, writing, ofSource, move);
    if (writes && rowLimit.isEmpty() && read == Coverage.UNCONFIRMED) {
      EmptyInput.checkSource(new Run(plan, scope, false));
    }
    if (writing.shared() instanceof Merging merging
        && !merging.mergeKey().isEmpty()
        && rowLimit.isEmpty()) {
      PartContext held = new PartContext("$.sink", run, spec, setting, true, rowLimit);
      held.expected = writing.schema().columns();
      held.positions = ofSink.positions;
      held.extent = ofSink.extent;
      plan = MergePlanner.merge(plan, merging, scope, held);
    }
    return plan;
  }

  /** Rows that are only compared must have the types that the target has now. */
  private TypeWishes wishes(Sink<?, ?> sink, List<Column> expected, boolean writes)
      throws IOException {
    TypeWishes own = sink.wishes(spec.sink().options(), run);
    List<String> open = own.former().stream().map(Column::name).toList();
    List<Column> settled =
        expected.stream().filter(column -> !open.contains(column.name())).toList();
    return own.withFixed(
        Stream.of(own.fixed(), settled, writes ? List.<Column>of() : own.former())
            .flatMap(List::stream)
            .toList());
  }

  private <P extends Record> Optional<TableDefinition> definition(
      DefinedSource<P, ?> source, SourcePlan<?, ?> reading) throws IOException {
    return source.definition(
        spec.source().options(), source.planType().cast(reading.shared()), run);
  }

  private <P extends Record> Coverage coverage(Source<P, ?> source, SourcePlan<?, ?> reading) {
    return source.coverage(spec.source().options(), source.planType().cast(reading.shared()));
  }

  /** After a transform, the source's filter may no longer mean what it did. */
  private <P extends Record> Extent extent(
      Source<P, ?> source, SourcePlan<?, ?> reading, TransformChain chain) {
    Extent read = source.extent(spec.source().options(), source.planType().cast(reading.shared()));
    return new Extent(
        read.changesOnly(),
        read.filtered() || !chain.keepsRows(),
        read.condition().filter(condition -> spec.transforms().isEmpty()));
  }

  /**
   * Transforms may yet remove a NULL, shorten a string or round, so the source is not held to
   * those.
   */
  private List<Column> beforeTransforms(List<Column> expected) {
    if (spec.transforms().isEmpty()) {
      return expected;
    }
    return expected.stream().map(this::beforeTransforms).toList();
  }

  private Column beforeTransforms(Column column) {
    DataType type = column.type().kind() == DataType.Kind.STRING ? DataType.STRING : column.type();
    for (JobSpec.Part part : Lists.reverse(spec.transforms())) {
      type =
          scope
              .setting()
              .named(Transform.class, part.type())
              .inputType(part.options(), new Column(column.name(), type));
    }
    return new Column(column.name(), type);
  }

  private SinkPlan<?> planSink(Sink<?, ?> sink, Schema shaped, PlanContext context)
      throws IOException {
    SinkPlan<?> writing;
    try {
      writing = sink.plan(spec.sink().options(), shaped, context);
    } catch (InvalidJobException refused) {
      if (context.rowLimit().isEmpty()) {
        throw refused;
      }
      return unplanned(shaped, refused.problems());
    }
    List<Problem> problems = new ArrayList<>();
    for (int i = 0; i < shaped.size(); i++) {
      Column column = shaped.column(i);
      DataType wanted = writing.schema().column(i).type();
      if (!BatchConverter.canConvert(column.type(), wanted)) {
        problems.add(
            new Problem(
                "$.sink",
                "column \"%s\" is %s, which cannot become the target's %s"
                    .formatted(column.name(), column.type(), wanted)));
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidJobException(problems);
    }
    return writing;
  }

  /** Stands in for a sink that refuses the job of a preview. */
  private static SinkPlan<?> unplanned(Schema shaped, List<Problem> faults) {
    List<String> warnings =
        faults.stream().map(fault -> "the job cannot run as it is: " + fault).toList();
    return new SinkPlan<>(shaped, new Unplanned(), Explanation.of("", "").withWarnings(warnings));
  }

  private TablePlan assemble(
      SourcePlan<?, ?> reading,
      DroppedColumns dropped,
      SinkPlan<?> writing,
      PartContext context,
      Optional<Move> move)
      throws IOException {
    List<TablePlan.PlannedSplit> splits = TablePlan.PlannedSplit.of(reading.splits(), scope.json());
    return new TablePlan(
        run.runId(),
        new TablePlan.Reading(
            scope.secrets().freeze("$.source", spec.source(), scope.json().write(reading.shared())),
            reading.schema(),
            transforms,
            dropped),
        new TablePlan.Writing(
            scope.secrets().freeze("$.sink", spec.sink(), scope.json().write(writing.shared())),
            writing.schema(),
            writing.direct(),
            spec.state().isPresent() ? null : move.orElse(null),
            null),
        splits.size(),
        new TablePlan.Rules(
            spec.rejects().isEmpty() ? null : qualify(spec.rejects().get(), context.inputs()),
            spec.allow(),
            0),
        new TablePlan.Outline(
            spec.name(),
            reading.explanation(),
            splits,
            writing.explanation(),
            Parallelism.of(scope.setting().hadoop()).local(),
            move.orElse(null),
            context.estimatedBytes()));
  }

  /**
   * Rejects must stay out of the data's folders, where the next reader would take them for rows.
   */
  private JobSpec.Rejects qualify(JobSpec.Rejects rejects, List<URI> inputs) throws IOException {
    Path given = new Path(rejects.path());
    String folder = given.getFileSystem(scope.setting().hadoop()).makeQualified(given).toString();
    for (URI place :
        Iterables.concat(
            inputs, scope.setting().sink(spec.sink().type()).outputs(spec.sink().options()))) {
      String taken = new Path(place).toString();
      if (S3Schemes.unify(folder + "/").startsWith(S3Schemes.unify(taken + "/"))) {
        throw new InvalidJobException(
            "$.rejects.path", "is inside " + taken + ", which holds data; choose another folder");
      }
    }
    return new JobSpec.Rejects(rejects.max(), folder);
  }

  private record Unplanned() {}
}
