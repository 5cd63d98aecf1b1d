package io.ladle.internal.jdbc.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Table;
import io.ladle.api.mirror.MirrorTarget;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.PositionJson;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.split.Cut;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.jdbc.split.SplitQueries;
import io.ladle.internal.jdbc.split.SqlField;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One table's part in a run of an incremental mirror. The run reads the rows of the keys that may
 * have changed. Wherever those are in doubt it reads all rows, which is always right.
 */
public final class MirroredTable {
  private static final int USUAL_ROW_BYTES = 200;

  /**
   * How a run would read the table.
   *
   * @param schema its columns, as the job gives them to its transforms
   * @param rules the source's keys that decide which rows and values it gives
   * @param doubt why a list of changed keys would not be enough, as a clause, if there is a reason
   */
  public record Reading(
      Selection rows, Schema schema, String rules, Optional<String> doubt, Scan scan) {}

  private final PositionTracker tracker;
  private final MirrorTarget target;
  private final Options keys;
  private final Optional<MirrorPosition> stored;
  private final Optional<MirrorPosition> start;
  private final ChangedKeys changes;
  private final Map<String, String> facts = new LinkedHashMap<>();
  private RecentRows.Moment before = new RecentRows.Moment(Instant.now(), Duration.ZERO);
  private LogPlace place = LogPlace.NONE;

  /** Where the table's log stands after the run: see {@link MirrorPosition}. */
  record LogPlace(String log, String at, String stamp, List<String> pending) {
    static final LogPlace NONE = new LogPlace("", "", "", List.of());
  }

  MirroredTable(
      Optional<Table> table, Options keys, PositionTracker tracker, ChangedKeys.Budget budget)
      throws IOException {
    this.tracker = tracker;
    this.keys = keys;
    target = tracker.mirror().orElseThrow();
    changes = new ChangedKeys(budget);
    start = tracker.start(IncrementKeys.positionName(keys, table)).flatMap(MirrorPosition::of);
    stored = tracker.stored().flatMap(MirrorPosition::of);
    if (start.isEmpty()) {
      changes.all("there is no position to start from");
    }
  }

  boolean followsLog() {
    return keys.get(IncrementKeys.LOG);
  }

  MirrorTarget target() {
    return target;
  }

  Optional<MirrorPosition> start() {
    return start;
  }

  /** The position that the target has, even if this run does not start from it. */
  Optional<MirrorPosition> stored() {
    return stored;
  }

  boolean hasMoved() throws IOException {
    return tracker.hasMoved();
  }

  ChangedKeys changes() {
    return changes;
  }

  void startAt(RecentRows.Moment moment) {
    before = moment;
  }

  void moveTo(LogPlace next, String log) {
    place = next;
    facts.put("log", log);
  }

  /** What the plan says. */
  public Map<String, String> facts() {
    return facts;
  }

  /**
   * In the run's snapshot: decides what to read, and tells the engine the position after it.
   *
   * @param cursor its columns, or none with a log
   * @return the splits of the changes, or nothing if all rows are to be read
   */
  public Optional<Cut> plan(Reading reading, List<SqlField> cursor, PlanContext context)
      throws IOException, SQLException {
    // The position must hold no value of a column that the job hides.
    Optional<RecentRows> recent =
        cursor.stream()
            .limit(1)
            .filter(field -> target.keeps(reading.schema(), field.name()))
            .flatMap(field -> RecentRows.of(field, before, keys, context).stream())
            .findFirst();
    String layout = layout(reading, cursor);
    List<SqlField> fields = fields(reading, reading.schema().key());
    Optional<String> obstacle = obstacle(reading, fields);
    obstacle.ifPresent(changes::all);
    if (!followsLog()
        && context.rowLimit().isEmpty()
        && stored.filter(old -> !old.log().isEmpty()).isPresent()) {
      throw context.invalid(
          "incremental",
          "the job has followed a log, which the source still keeps for it; run \"ladle state JOB.json --reset\" first, to drop that");
    }
    if (start.filter(old -> !old.layout().equals(layout)).isPresent()) {
      changes.all("the job or the table's columns have changed");
    }
    Optional<List<Split<SplitQueries>>> splits = Optional.empty();
    if (changes.whole().isEmpty()) {
      splits =
          changed(
              reading, new PrimaryKey(reading.rows().dialect(), fields), cursor, recent, context);
    }
    changes.whole().ifPresent(reason -> facts.put("reads", "all rows, as " + reason));
    boolean continues = obstacle.isEmpty() && recent.isPresent() && context.rowLimit().isEmpty();
    List<Long> floors =
        continues ? recent.orElseThrow().floors(reading.rows(), reading.scan()) : List.of();
    tracker.end(
        PositionJson.fieldsOf(
            new MirrorPosition(
                MirrorPosition.VERSION,
                layout,
                floors,
                place.log(),
                place.at(),
                place.stamp(),
                place.pending())),
        splits.isEmpty() || !changes.keys().isEmpty() || !target.runs());
    return splits.map(
        some ->
            new Cut(
                some,
                "changed keys",
                "the target has the other rows",
                Cut.Exposure.NONE,
                List.of()));
  }

  private Optional<String> obstacle(Reading reading, List<SqlField> key) {
    if (key.isEmpty()) {
      return Optional.of("they have no primary key");
    }
    return key.stream()
        .filter(field -> !PrimaryKey.fits(field))
        .findFirst()
        .map(field -> "they cannot be looked up by a key of type " + field.mapping().type())
        .or(reading::doubt)
        .or(() -> target.obstacle(reading.schema()));
  }

  private String layout(Reading reading, List<SqlField> cursor) {
    String text =
        String.join(
            "\n",
            reading.rows().table().map(table -> table.name().toString()).orElse(""),
            reading.schema().columns().stream()
                .map(column -> column.name() + " " + column.type())
                .toList()
                .toString(),
            reading.schema().key().toString(),
            cursor.stream().map(SqlField::name).toList().toString(),
            reading.rules(),
            target.shape());
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 16);
  }

  private static List<SqlField> fields(Reading reading, List<String> names) {
    return names.stream()
        .flatMap(name -> reading.rows().selected().stream().filter(f -> f.name().equals(name)))
        .toList();
  }

  private Optional<List<Split<SplitQueries>>> changed(
      Reading reading,
      PrimaryKey key,
      List<SqlField> cursor,
      Optional<RecentRows> recent,
      PlanContext context)
      throws IOException, SQLException {
    Set<List<String>> expected = new HashSet<>();
    Optional<List<SqlField>> compared =
        followsLog()
            ? changes.suspects().map(names -> fields(reading, names))
            : Optional.of(cursor);
    if (compared.isPresent()) {
      List<SqlField> read =
          Stream.concat(key.fields().stream(), compared.get().stream()).distinct().toList();
      List<Long> floors = start.orElseThrow().recent();
      expected =
          new KeyComparison(reading.rows(), reading.schema(), key, reading.scan(), target)
              .run(
                  read,
                  changes,
                  batch ->
                      recent
                          .filter(rows -> !floors.isEmpty())
                          .ifPresent(rows -> rows.watch(batch, floors, key, changes)));
      recent.ifPresent(rows -> rows.finish(changes));
      facts.put(
          "compares",
          read.stream().map(SqlField::name).collect(Collectors.joining(", "))
              + " of all rows with the target's"
              + (followsLog() ? ", as a foreign key's rule may have changed some" : ""));
    }
    Set<List<String>> gone = new LinkedHashSet<>();
    List<String> lookups;
    try {
      changes.keys().forEach(values -> gone.add(key.respell(values)));
      lookups = key.conditions(gone);
    } catch (ValueException odd) {
      changes.all("a changed row cannot be looked up by its key");
      return Optional.empty();
    }
    // A collation may find a row by several spellings, and the reader must give it once.
    Set<List<String>> present = new LinkedHashSet<>();
    for (String condition : lookups) {
      keysOf(reading, key, condition, present::add);
    }
    if (!present.containsAll(expected)) {
      changes.all("a changed row cannot be looked up by its key");
    }
    if (changes.whole().isPresent()) {
      return Optional.empty();
    }
    gone.removeAll(present);
    facts.put(
        "reads",
        followsLog() && !target.runs()
            ? start.orElseThrow().describe()
            : "%d changed rows, and %d keys that are gone".formatted(present.size(), gone.size()));
    return Optional.of(splits(reading, key.conditions(present), present.size(), gone, context));
  }

  private static void keysOf(
      Reading reading, PrimaryKey key, String condition, Consumer<List<String>> found)
      throws SQLException {
    reading
        .scan()
        .run(
            reading.rows().and(condition).selecting(key.fields()).sql(SortKey.NONE),
            key.fields(),
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                found.accept(key.of(batch, row));
              }
            });
  }

  /** The plan shows no key, since the job may hide them. */
  private static List<Split<SplitQueries>> splits(
      Reading reading,
      List<String> conditions,
      long rows,
      Set<List<String>> gone,
      PlanContext context) {
    Table table = reading.rows().table().orElseThrow();
    long width =
        Math.max(USUAL_ROW_BYTES, table.estimatedBytes() / Math.max(1, table.estimatedRows()));
    int count =
        Math.max(1, Math.min(conditions.size(), context.tasks(rows * Math.min(width, 1 << 16))));
    List<Split<SplitQueries>> splits = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<String> sql =
          conditions
              .subList(i * conditions.size() / count, (i + 1) * conditions.size() / count)
              .stream()
              .map(condition -> reading.rows().and(condition).sql(SortKey.NONE))
              .toList();
      splits.add(
          new Split<>(
              new SplitQueries(sql, Map.of(), -1, i == 0 ? List.copyOf(gone) : List.of()),
              reading.rows().and("the key is one that changed").sql(SortKey.NONE),
              rows / count));
    }
    return splits;
  }
}
