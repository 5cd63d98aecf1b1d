package io.ladle.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.mirror.MirrorTarget;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.table.TablePatterns;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One table's mirror, as its source sees it.
 *
 * @param table the table, as a job of its own
 * @param key the sink's key, which is empty for the rows' own, if it has one
 */
public record SinkMirror(
    String job,
    boolean runs,
    JobSpec table,
    List<PlannedPart> transforms,
    Optional<List<String>> key,
    JobScope scope,
    RunContext run)
    implements MirrorTarget {

  /** The {@link #job} of a whole job. */
  public static String hash(JobSpec spec, JobScope scope) {
    PlannedPart sink = scope.secrets().freeze("$.sink", spec.sink(), "");
    String server =
        scope.setting().sink(sink.type()) instanceof PositionKeeper keeper
            ? keeper.server(spec.sink().options())
            : "";
    Object tables = spec.source().options().asMap().get(TablePatterns.KEY.name());
    return hash(
        String.join(
            "\n",
            spec.name(),
            String.valueOf(tables),
            server,
            sink.type() + new TreeMap<>(sink.options())));
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  private TransformChain chain(Schema source) {
    return new TransformChain(transforms, source, scope);
  }

  /** A masked key would stand in the splits, which a cluster stores. */
  @Override
  public Optional<String> obstacle(Schema source) {
    TransformChain chain = chain(source);
    Schema rows = chain.schema();
    if (!chain.keepsRows()) {
      return Optional.of("a transform may leave rows out");
    }
    if (rows.key().isEmpty() || source.key().stream().anyMatch(chain.lineage()::isMasked)) {
      return Optional.of("a transform drops or hides the primary key");
    }
    return key.filter(columns -> columns.isEmpty() || isKeyOf(rows, columns)).isPresent()
        ? Optional.empty()
        : Optional.of("the target does not have their primary key");
  }

  private static boolean isKeyOf(Schema rows, List<String> names) {
    try {
      return names.size() == rows.key().size()
          && ColumnNames.pair(names, rows.names()).values().containsAll(rows.key());
    } catch (IllegalArgumentException ambiguous) {
      // The sink refuses such a key, in its own words.
      return false;
    }
  }

  /** A sink adds keys of its own to a table's, which may differ from run to run. */
  @Override
  public String shape() {
    Map<String, Object> keys =
        new TreeMap<>(scope.secrets().freeze("$.sink", table.sink(), "").options());
    keys.keySet()
        .retainAll(
            scope.setting().sink(table.sink().type()).options().stream()
                .map(Option::name)
                .toList());
    return hash(
        keys
            + ""
            + table.transforms().stream()
                .map(part -> part.type() + part.options().asMap())
                .toList());
  }

  @Override
  public boolean keeps(Schema source, String column) {
    return chain(source).lineage().intact(column).isPresent();
  }

  @Override
  public boolean scan(Schema source, Schema wanted, Consumer<Batch> rows) throws IOException {
    Source<?, ?> reader =
        scope.setting().extensions().named(Source.class, table.sink().type()).orElse(null);
    if (reader == null) {
      return false;
    }
    TransformChain chain = chain(source);
    List<String> names =
        wanted.names().stream().map(name -> chain.lineage().intact(name).orElseThrow()).toList();
    try {
      scan(reader, names, chain.schema(), wanted, rows);
      return true;
    } catch (LadleException | IllegalArgumentException otherColumns) {
      // The run then reads all rows, and the sink says what is wrong with its target, if anything
      // is.
      return false;
    }
  }

  private <P extends Record, S extends Record> void scan(
      Source<P, S> reader, List<String> names, Schema written, Schema wanted, Consumer<Batch> rows)
      throws IOException {
    Options keys = ReadBack.keys(reader, table.sink(), table, true, names, scope.setting());
    PartContext context =
        new PartContext("$.sink", run, table, scope.setting(), true, OptionalInt.empty());
    context.expected = written.nullable().columns();
    context.oneTask = true;
    SourcePlan<P, S> plan = reader.plan(keys, context);
    try (Lease held = plan.lease()) {
      int[] columns =
          names.stream()
              .mapToInt(name -> ColumnNames.require(name, plan.schema().names(), "columns"))
              .toArray();
      Batch picked =
          new Batch(
              new Schema(IntStream.of(columns).mapToObj(plan.schema()::column).toList(), List.of()),
              Long.MAX_VALUE);
      BatchConverter converter = new BatchConverter(picked.schema(), wanted);
      for (Split<S> split : plan.splits()) {
        held.renew();
        try (BatchReader stored =
            reader.read(keys, plan.shared(), plan.schema(), split.data(), new Strict(run))) {
          for (Batch batch = stored.next(); batch != null; batch = stored.next()) {
            run.cancellation().check();
            picked.clear();
            for (int i = 0; i < columns.length; i++) {
              picked.vector(i).copy(0, batch.vector(columns[i]), 0, batch.size());
            }
            picked.setSize(batch.size());
            rows.accept(converter.convert(picked, new Strict(run)::reject));
          }
        }
      }
    }
  }

  private static final class Strict extends NoTask {
    Strict(Context run) {
      super(run);
    }

    @Override
    public void reject(BadRow row) {
      throw new LadleException("a stored row cannot be compared");
    }
  }
}
