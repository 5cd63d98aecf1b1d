package io.ladle.internal.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.builtin.BuiltIns;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.file.source.FileReadPlan;
import io.ladle.internal.file.source.FileSource;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncrementsTest {

  @TempDir Path folder;
  private FileJobs jobs;
  private final Nights nights = new Nights();
  private final Engine engine = new Engine(new Configuration(), Extensions.of(nights));

  /** Reads files, and moves a position to the value of its key. */
  private static final class Nights
      implements Source<FileReadPlan, FileReadPlan.Share>, IncrementalSource {
    private static final Option<String> UP_TO = Option.text("incremental", "The new position.");

    private final FileSource files =
        (FileSource)
            BuiltIns.around(new Configuration(), Extensions.of())
                .named(Source.class, "file")
                .orElseThrow();
    private Runnable rival = () -> {};

    @Override
    public String name() {
      return "nights";
    }

    @Override
    public boolean isIncremental(Options options) {
      return true;
    }

    @Override
    public Options whole(Options options) {
      return options;
    }

    @Override
    public Map<String, Object> after(String value) {
      return Map.of(Position.LAST, value);
    }

    @Override
    public String describe(Position position) {
      return "after " + position.last();
    }

    @Override
    public String description() {
      return name();
    }

    @Override
    public Class<FileReadPlan> planType() {
      return FileReadPlan.class;
    }

    @Override
    public Class<FileReadPlan.Share> splitType() {
      return FileReadPlan.Share.class;
    }

    @Override
    public List<Option<?>> options() {
      return Stream.concat(
              files.options().stream().filter(key -> !key.name().equals(UP_TO.name())),
              Stream.of(UP_TO))
          .toList();
    }

    @Override
    public SourcePlan<FileReadPlan, FileReadPlan.Share> plan(Options options, PlanContext context)
        throws IOException {
      PositionTracker positions = context.positions().orElseThrow();
      positions.start("t");
      positions.end(after(options.get(UP_TO)), false);
      Runnable once = rival;
      rival = () -> {};
      once.run();
      Map<String, Object> keys = new HashMap<>(options.asMap());
      keys.remove(UP_TO.name());
      return files.plan(Options.of(keys), context);
    }

    @Override
    public BatchReader read(
        Options options,
        FileReadPlan plan,
        Schema schema,
        FileReadPlan.Share share,
        TaskContext context) {
      return files.read(options, plan, schema, share, context);
    }
  }

  @BeforeEach
  void start() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("a.csv", "id,v\n1,0.1\n");
    jobs.save("b.csv", "note,id,v\nnew,3000000000,0.1\n");
    jobs.save("none.csv", "id,v\n");
  }

  private JobSpec job(String source, int upTo, String sink) {
    String text = jobs.job(source + ", `incremental`: `" + upTo + "`", sink, "");
    return engine.parse(text.replaceFirst("\"file\"", "\"nights\""));
  }

  private List<String> positions() throws IOException {
    return new StoredPositions(engine, job("a.csv", 0, "out"))
        .read().stream().map(named -> named.position().last()).toList();
  }

  @Test
  void thePositionMovesWithEachCommitEvenOneWithNoRows() throws IOException {
    engine.run(job("a.csv", 1, "out"));
    engine.run(job("none.csv", 2, "out"));
    jobs.run("a.csv", "out, `mode`: `append`");

    assertThat(positions()).containsExactly("2");
    assertThat(jobs.tree("out")).filteredOn(name -> name.startsWith("part-")).hasSize(2);
  }

  @Test
  void aSingleFileNeedsAStateFolderAndALaterRunCanTellThatItLanded() throws IOException {
    String sink = "out/f.csv, `mode`: `append`";
    assertThatThrownBy(() -> engine.run(job("a.csv", 1, sink + ", `single`: true")))
        .hasMessageContaining("$.state");
    String text = jobs.job("a.csv, `incremental`: `1`", sink, "`state`: `" + folder + "/state`");
    JobSpec job = engine.parse(text.replaceFirst("\"file\"", "\"nights\""));
    engine.run(job);
    // As if the client had died just before it noted the outcome.
    Files.delete(folder.resolve("state/job.positions/00000002.json"));
    engine.run(job);

    assertThat(Files.readString(folder.resolve("state/job.positions/00000002.json")))
        .contains("\"intents\":[]", "\"last\":\"1\"");
    assertThat(jobs.tree("out")).containsExactly("f.csv");
    assertThat(jobs.rows("out/f.csv")).hasSize(2);
  }

  @Test
  void aPositionWhoseFilesAreGoneGoesOnOnlyWithConsent() throws IOException {
    String sink = "out, `fileNames`: `hadoop`";
    engine.run(job("a.csv", 1, sink));
    engine.run(job("a.csv", 2, sink));
    for (String part : List.of("0", "1")) {
      Files.delete(folder.resolve("out/part-m-0000" + part + ".snappy.parquet"));
      assertThatThrownBy(() -> engine.run(job("a.csv", 3, sink))).hasMessageContaining("gaps");
    }

    String text = jobs.job("a.csv, `incremental`: `3`", "out", "`allow`: [`gaps`]");
    engine.run(engine.parse(text.replaceFirst("\"file\"", "\"nights\"")));
    engine.run(job("a.csv", 4, "out"));
    assertThat(jobs.rows("out")).hasSize(2);
  }

  @Test
  void ofTwoRunsFromOnePositionTheSecondPublishesNothing() throws IOException {
    nights.rival = () -> engine.run(job("a.csv", 1, "out"));

    assertThatThrownBy(() -> engine.run(job("a.csv", 2, "out")))
        .hasMessageContaining("another run has moved the position");
    assertThat(jobs.rows("out")).hasSize(1);
    assertThat(positions()).containsExactly("1");
  }

  @Test
  void aPositionCanBeSetBeforeTheFirstRunAndResetAfterIt() throws IOException {
    StoredPositions stored = new StoredPositions(engine, job("a.csv", 0, "out"));
    stored.set(Optional.of("7"), Optional.empty());
    assertThat(positions()).containsExactly("7");

    engine.run(job("a.csv", 8, "out"));
    stored.set(Optional.empty(), Optional.empty());

    assertThat(positions()).isEmpty();
    assertThat(jobs.rows("out")).containsExactly("1|0.1");
    assertThat(folder.resolve("out").toFile().list()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "jsonl", "text", "avro", "sequencefile"})
  void olderFilesReadAsIfTheyHadTheAddedColumnsAndWiderTypes(String format) {
    String sink = "out, `format`: `" + format + "`";
    engine.run(job("a.csv, `types`: {`id`: `int32`, `v`: `float32`}", 1, sink));
    engine.run(job("b.csv, `types`: {`id`: `decimal(20,1)`, `v`: `float64`}", 2, sink));

    assertThat(jobs.columns("out")).containsExactly("id decimal(20,1)", "v float64", "note string");
    assertThat(jobs.rows("out"))
        .containsExactly("1.0|0.10000000149011612|NULL", "3000000000.0|0.1|new");
  }

  @Test
  void aDroppedColumnOrAModeThatDiscardsRowsStopsTheJob() {
    engine.run(job("b.csv", 1, "out"));

    assertThatThrownBy(() -> engine.run(job("a.csv", 2, "out")))
        .hasMessageContaining("it has the columns [note, id, v], and the job has [id, v]");
    assertThatThrownBy(() -> job("b.csv", 2, "out, `mode`: `overwrite`"))
        .hasMessageContaining("$.sink.mode");
  }
}
