package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.table.TableSource;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** The planner, with no task run. */
class PlanningTest {
  private final Numbers numbers = new Numbers();
  private final Ledgers ledgers = new Ledgers();
  private final Engine engine =
      new Engine(new Configuration(), Extensions.of(numbers, ledgers, new Shelf()));
  private final PlainJson json = new PlainJson();

  private JobPlan plan(String source, String sink, String top) {
    String job = "{'source': {%s}, 'sink': {'type': 'shelf', %s}, %s}".formatted(source, sink, top);
    return engine.plan(engine.parse(job.replace('\'', '"')), new Cancellation());
  }

  @Test
  void tasksGetAllOfAPlanButItsOutlineAndSecrets() throws IOException {
    TablePlan plan =
        plan(
                "'type': 'numbers', 'password': 'hush-hush'",
                "'direct': true",
                "'tasks': 3, 'rejects': {'max': 1, 'path': 'bad'}, 'allow': ['gaps'], 'limits': {'rowsPerSecond': 90}")
            .tables()
            .get(0);

    String sent = json.write(List.of(plan));

    assertThat(json.read(sent, TablePlan[].class))
        .containsExactly(
            new TablePlan(plan.runId(), plan.reading(), plan.writing(), 3, plan.rules(), null));
    assertThat(plan.rules().pace()).isPositive();
    assertThat(sent).doesNotContain("hush", "share 0", "They never change");
  }

  @Test
  void whatTasksGetDoesNotGrowWithTheSplits() throws IOException {
    assertThat(json.write(plan("'type': 'numbers'", "", "'tasks': 99").tables()))
        .hasSameSizeAs(json.write(plan("'type': 'numbers'", "", "'tasks': 10").tables()));
  }

  @Test
  void aMergeAndItsMoveReachTasksButAMoveThatTheClientKeepsDoesNot() throws IOException {
    TablePlan plan = plan("'type': 'numbers'", "", "").tables().get(0);
    TablePlan stored = json.read(json.write(plan), TablePlan.class);
    Move open = new Move("n", "", Position.of(Map.of("value", "7"), "run", "job", ""), true);
    Move hidden = new Move("n", "", Position.of(Map.of("value", "masked"), "run", "job", ""), true);
    MergePlan merge = new MergePlan(List.of("n"), 1, 2, stored, Removal.NONE, null);
    TablePlan.Writing writing =
        new TablePlan.Writing(plan.writing().sink(), plan.sinkSchema(), false, open, merge);

    String sent =
        json.write(
            new TablePlan(
                plan.runId(),
                plan.reading(),
                writing,
                4,
                plan.rules(),
                new TablePlan.Outline(
                    "job", plan.source(), plan.splits(), plan.sink(), false, hidden, -1)));

    assertThat(json.read(sent, TablePlan.class).writing()).isEqualTo(writing);
    assertThat(sent).doesNotContain("masked");
  }

  @Test
  void theLimitOnConnectionsLeavesOneForTheClient() {
    JobPlan plan = plan("'type': 'numbers'", "", "'tasks': 5, 'limits': {'connections': 3}");

    assertThat(plan.maps()).hasSize(5);
    assertThat(plan.concurrency()).hasValue(2);
  }

  @Test
  void eachOfManyTablesIsARunAndSplitsThatShareASnapshotShareATask() {
    JobPlan plan = plan("'type': 'ledgers'", "'as': '${table}'", "'tasks': 2");

    assertThat(plan.tables()).extracting(TablePlan::name).containsExactly("int64", "string");
    assertThat(plan.tables()).extracting(TablePlan::runId).doesNotHaveDuplicates();
    assertThat(plan.maps()).singleElement().extracting(map -> map.pieces().size()).isEqualTo(2);
    assertThat(ledgers.closed).isEqualTo(1);
  }

  @Test
  void oneRefusalNamesEveryTableThatDoesNotFit() {
    ledgers.names = List.of("uuid", "int64", "binary");

    assertThatThrownBy(() -> plan("'type': 'ledgers'", "'as': '${table}'", ""))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("table uuid: ", "table binary: ")
        .hasMessageNotContaining("table int64");
    assertThat(ledgers.closed).isEqualTo(1);
  }

  @Test
  void twoTablesMayNotShareATarget() {
    assertThatThrownBy(() -> plan("'type': 'ledgers'", "", ""))
        .hasMessageContaining("would go to the same place");
    assertThat(ledgers.closed).isEqualTo(1);
  }

  /** Many tables that one task must read. Each is named for the type that its target has. */
  private static final class Ledgers
      implements TableSource<Numbers.Plan, Numbers.Share>,
          TableSource.Tables<Numbers.Plan, Numbers.Share> {
    List<String> names = List.of("int64", "string");
    int closed;

    @Override
    public String name() {
      return "ledgers";
    }

    @Override
    public String description() {
      return "Many tables";
    }

    @Override
    public List<Option<?>> options() {
      return List.of();
    }

    @Override
    public Class<Numbers.Plan> planType() {
      return Numbers.Plan.class;
    }

    @Override
    public Class<Numbers.Share> splitType() {
      return Numbers.Share.class;
    }

    @Override
    public boolean readsMany(Options options) {
      return true;
    }

    @Override
    public Ledgers tables(Options options, PlanContext context) {
      return this;
    }

    @Override
    public List<TableName> names() {
      return names.stream().map(name -> new TableName(null, name)).toList();
    }

    @Override
    public SourcePlan<Numbers.Plan, Numbers.Share> plan(TableName table, PlanContext context) {
      return new SourcePlan<>(
          Schema.of(new Column("n", DataType.INT64)),
          new Numbers.Plan(1),
          List.of(new Split<>(new Numbers.Share(0), "", 1, true)),
          new Explanation(table.name(), Map.of(), "", List.of()),
          Lease.NONE);
    }

    @Override
    public SourcePlan<Numbers.Plan, Numbers.Share> plan(Options options, PlanContext context) {
      throw new AssertionError("it always reads many");
    }

    @Override
    public BatchReader read(
        Options options,
        Numbers.Plan plan,
        Schema schema,
        Numbers.Share split,
        TaskContext context) {
      throw new AssertionError("planning reads no row");
    }

    @Override
    public void close() {
      closed++;
    }
  }
}
