package io.ladle.internal.jdbc.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.Segment;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.io.Closeable;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An embedded database runs the splits' SQL, and judges them by its own query of all rows. */
final class SplitterTest {

  private static final List<String> COLUMNS = List.of("ID", "A", "B");

  private record Tasks(int count) implements PlanContext {
    @Override
    public int tasks(long estimatedBytes) {
      return count;
    }

    @Override
    public boolean tasksAreExplicit() {
      return true;
    }

    @Override
    public OptionalInt rowLimit() {
      return OptionalInt.empty();
    }

    @Override
    public List<Column> expected() {
      return List.of();
    }

    @Override
    public List<URI> inputs() {
      return List.of();
    }

    @Override
    public InvalidJobException invalid(String key, String message) {
      return new InvalidJobException(key, message);
    }

    @Override
    public String runId() {
      return "0123456789abcdef";
    }

    @Override
    public boolean allowsRejects() {
      return false;
    }

    @Override
    public Closeable onCancel(Closeable action) {
      return () -> {};
    }
  }

  private Connection connection;
  private Splitting splitting = new Splitting() {};
  private boolean keyed = true;
  private Optional<String> where = Optional.empty();
  private Optional<String> noSnapshot = Optional.empty();
  private boolean oneState;
  private long estimatedRows = -1;
  private long estimatedBytes = -1;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    execute("CREATE TABLE T (ID BIGINT NOT NULL, A INT, B INT); CREATE INDEX ON T (ID)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private void fill(String values, int rows) throws SQLException {
    execute("INSERT INTO T SELECT %s FROM SYSTEM_RANGE(1, %d)".formatted(values, rows));
  }

  private List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(result.getString(1) + "," + result.getString(2) + "," + result.getString(3));
      }
    }
    return rows;
  }

  private SqlField field(String name) {
    ColumnMapping mapping =
        new ColumnMapping(DataType.INT64, UnaryOperator.identity(), null, Ordering.ofNumbers());
    return new SqlField(name, unquoted -> unquoted, !name.equals("ID"), mapping);
  }

  private SortKey by(String... names) {
    return SortKey.ascending(Stream.of(names).map(this::field).toList());
  }

  private Cut cut(Strategy strategy, SortKey by, SortKey orderBy, int tasks) throws SQLException {
    Table table =
        new Table(
            new TableName(null, "T"),
            "table",
            false,
            keyed ? List.of("ID") : List.of(),
            estimatedRows,
            estimatedBytes);
    List<SqlField> fields = COLUMNS.stream().map(this::field).toList();
    Selection selection =
        new Selection(
            new PlainDialect(splitting),
            Optional.of(table),
            "T",
            UnaryOperator.identity(),
            where,
            fields,
            fields);
    Splitter.Request request = new Splitter.Request(strategy, by, orderBy, noSnapshot, oneState);
    return new Splitter(connection, selection, request, new Tasks(tasks)).cut();
  }

  /** The rows of each split, which together must be those of the table. */
  private List<List<String>> read(Cut cut, String label) throws SQLException {
    List<List<String>> parts = new ArrayList<>();
    for (Split<SplitQueries> split : cut.splits()) {
      List<String> part = new ArrayList<>();
      for (String sql : split.data().sql()) {
        part.addAll(rows(sql));
      }
      parts.add(part);
    }
    assertThat(parts.stream().flatMap(List::stream).sorted().toList())
        .as("%s: %s", label, cut.method())
        .isEqualTo(
            rows("SELECT * FROM T WHERE " + where.orElse("TRUE")).stream().sorted().toList());
    return parts;
  }

  /** Few values, many NULLs, the ends of the key's type, and with no key identical rows. */
  private void fillAtRandom(Random random) throws SQLException {
    execute("TRUNCATE TABLE T");
    keyed = random.nextBoolean();
    where = Optional.of("(A IS NULL OR B > 0)").filter(condition -> random.nextInt(3) == 0);
    int values = 1 << random.nextInt(7);
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO T VALUES (?, ?, ?)")) {
      for (int row = random.nextInt(1 << random.nextInt(8)); row > 0; row--) {
        long id = row % 2 == 0 ? Long.MAX_VALUE - row + 2 : Long.MIN_VALUE + row - 1;
        insert.setLong(1, keyed ? id : random.nextInt(values));
        insert.setObject(2, random.nextInt(4) == 0 ? null : random.nextInt(values) - 2);
        insert.setObject(3, random.nextInt(4) == 0 ? null : random.nextInt(3));
        insert.execute();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGE", "PAGING"})
  void anyRowsComeOnceAndInTheOrderThatIsAskedFor(Strategy strategy) throws SQLException {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed * 7919L);
      fillAtRandom(random);
      List<String> names = new ArrayList<>(COLUMNS);
      Collections.shuffle(names, random);
      SortKey order =
          new SortKey(
              names.stream()
                  .limit(1 + random.nextInt(3))
                  .map(name -> new SortKey.Term(field(name), random.nextBoolean()))
                  .toList());
      int tasks = 2 + random.nextInt(6);

      List<List<String>> parts = read(cut(strategy, SortKey.NONE, order, tasks), "seed " + seed);

      assertThat(parts).hasSizeLessThanOrEqualTo(tasks);
      String sorted =
          order.terms().stream()
              .map(
                  term -> term.field().name() + (term.descending() ? " DESC" : "") + " NULLS FIRST")
              .collect(Collectors.joining(", "));
      List<String> wanted =
          rows("SELECT * FROM T WHERE " + where.orElse("TRUE") + " ORDER BY " + sorted);
      assertThat(project(parts.stream().flatMap(List::stream).toList(), order))
          .as("seed %d", seed)
          .isEqualTo(project(wanted, order));
    }
  }

  private static List<List<String>> project(List<String> rows, SortKey order) {
    return rows.stream()
        .map(row -> row.split(",", -1))
        .map(
            row ->
                order.fields().stream().map(field -> row[COLUMNS.indexOf(field.name())]).toList())
        .toList();
  }

  @Test
  void physicalSplitsHoldEachRowOnceWhateverTheExtentsSay() throws SQLException {
    fill("X, X % 3, 0", 60);
    for (int part = 0; part < 3; part++) {
      execute("CREATE VIEW P%d AS SELECT * FROM T WHERE A = %1$d".formatted(part));
    }
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      List<Segment> segments = new ArrayList<>();
      for (int part = 0; part < 3; part++) {
        List<Segment.Extent> extents =
            random
                .ints(random.nextInt(6), -5, 70)
                .sorted()
                .distinct()
                .mapToObj(start -> new Segment.Extent(Integer.toString(start), random.nextInt(4)))
                .toList();
        segments.add(new Segment("P" + part, "ID", extents));
      }
      splitting =
          new Splitting() {
            @Override
            public List<Segment> segments(
                Connection same, Table table, Optional<String> filter, int tasks) {
              return segments;
            }
          };

      Cut cut = cut(Strategy.PHYSICAL, SortKey.NONE, SortKey.NONE, 2 + random.nextInt(6));

      assertThat(cut.method()).startsWith("physical");
      read(cut, "seed " + seed);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void otherColumnsPartTheRowsOfAHotValue(boolean hasKey) throws SQLException {
    keyed = hasKey;
    fill("X, CASE WHEN X > 40 THEN 7 ELSE X END, NULL", 400);

    assertThat(read(cut(Strategy.AUTO, by("A"), SortKey.NONE, 4), "hot"))
        .hasSize(4)
        .allSatisfy(part -> assertThat(part).hasSize(100));
  }

  @ParameterizedTest
  @ValueSource(longs = {32_000, 1_000_000})
  void aWalkAlongTheIndexIsEvenThoughTheKeysAndTheEstimateAreNot(long estimate)
      throws SQLException {
    fill("X * X * X, 0, 0", 36_000);
    estimatedRows = estimate;

    Cut cut = cut(Strategy.AUTO, SortKey.NONE, SortKey.NONE, 2);

    assertThat(cut.method()).endsWith("even steps along the index");
    assertThat(read(cut, "walk"))
        .extracting(List::size)
        .hasSize(2)
        .allSatisfy(size -> assertThat(size).isBetween(17_000, 19_000));
  }

  @Test
  void theOptimizersEstimatesEvenOutASkewedKey() throws SQLException {
    fill("X * X * X - 1000000, 0, 0", 2000);
    estimatedBytes = 1L << 30;
    splitting =
        new Splitting() {
          @Override
          public OptionalLong estimateRows(Connection same, Table table, String range)
              throws SQLException {
            return OptionalLong.of(rows("SELECT * FROM T WHERE " + range).size());
          }
        };

    Cut cut = cut(Strategy.AUTO, SortKey.NONE, SortKey.NONE, 4);

    assertThat(cut.method()).endsWith("the optimizer's estimates");
    assertThat(read(cut, "estimates"))
        .extracting(List::size)
        .hasSize(4)
        .allSatisfy(size -> assertThat(size).isBetween(450, 530));
  }

  @Test
  void pagesDifferByOneRowAtMostAndKnowTheirSizes() throws SQLException {
    fill("X, 0, 0", 10);

    Cut cut = cut(Strategy.PAGING, SortKey.NONE, SortKey.NONE, 4);

    assertThat(read(cut, "pages")).extracting(List::size).containsExactly(3, 3, 2, 2);
    assertThat(cut.splits())
        .extracting(split -> split.data().counted())
        .containsExactly(3L, 3L, 2L, 2L);
  }

  @Test
  void rangesTakeRowsThatLieBeyondThoseThatWerePlanned() throws SQLException {
    fill("X, X, 0", 20);
    Cut cut = cut(Strategy.RANGE, by("A"), SortKey.NONE, 4);

    execute("INSERT INTO T VALUES (-1, -1, 0), (99, 99, 0), (100, NULL, 0)");

    assertThat(read(cut, "late rows")).extracting(List::size).containsExactly(7, 5, 5, 6);
  }

  @Test
  void oneTaskReadsWhatCannotBeCutSafelyAndTheJobIsTold() throws SQLException {
    fill("X, X, 0", 20);
    noSnapshot = Optional.of("there is no snapshot");
    Cut byKey = cut(Strategy.AUTO, SortKey.NONE, by("ID"), 4);
    Cut byOthers = cut(Strategy.AUTO, SortKey.NONE, by("A"), 4);
    keyed = false;
    Cut keyless = cut(Strategy.AUTO, SortKey.NONE, SortKey.NONE, 4);
    keyed = true;
    oneState = true;
    Cut ofOneState = cut(Strategy.AUTO, SortKey.NONE, SortKey.NONE, 4);

    assertThat(byKey.splits()).hasSize(4);
    assertThat(byKey.exposure()).isEqualTo(Cut.Exposure.KEY);
    assertThat(List.of(byOthers, keyless, ofOneState))
        .allSatisfy(
            cut -> {
              assertThat(cut.splits()).hasSize(1);
              assertThat(cut.warnings()).singleElement().asString().contains("in place of 4");
            });
  }

  @Test
  void rangesOfNothingAreRefused() {
    keyed = false;

    assertThatThrownBy(() -> cut(Strategy.RANGE, SortKey.NONE, SortKey.NONE, 4))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("split.by");
  }
}
