package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.dialect.Dialect;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** What a dialect tells the contract suite, and the tables and checks that its parts share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContractFixture {
  private static final int ROWS_PER_INSERT = 500;

  private @Nullable Login login;
  private @Nullable Connection connection;
  private int tables;

  /** The dialect under test. */
  protected abstract Dialect dialect();

  /** Makes an empty database. It is called once. */
  protected abstract Login createDatabase();

  /** What the dialect and its database can do. */
  protected abstract Set<Trait> traits();

  /**
   * The database's spelling of {@code INTEGER}, {@code BIGINT}, {@code VARCHAR(n)}, {@code DATE},
   * {@code TIMESTAMP(6)} or {@code UUID}. For text, choose a collation that is not bytewise.
   */
  protected String sqlType(String standard) {
    return standard;
  }

  /** SQL for a {@code DATE}, {@code TIMESTAMP} or {@code UUID} with the given standard text. */
  protected String literal(String standard, String text) {
    return (standard.equals("UUID") ? "" : standard + " ") + quoted(text);
  }

  /** The statement that brings a table's statistics up to date, if there is one. */
  protected Optional<String> analyze(String table) {
    return Optional.empty();
  }

  @BeforeAll
  final void connect() throws SQLException {
    login = createDatabase();
    connection = login.connect(dialect());
  }

  @AfterAll
  final void disconnect() throws SQLException {
    if (connection != null) {
      connection.close();
    }
    if (login != null) {
      login.drop().run();
    }
  }

  /** The suite's database, for a subclass's own tests. */
  protected final Login login() {
    return Objects.requireNonNull(login);
  }

  /** Runs statements, each in a transaction of its own. */
  protected final void execute(String... statements) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Plans a source in the suite's database. */
  protected final SourceRun plan(Map<String, ?> keys, int tasks) throws IOException {
    return SourceRun.plan(dialect(), login().keys(keys), tasks);
  }

  final Connection connection() {
    return Objects.requireNonNull(connection);
  }

  final boolean has(Trait trait) {
    return traits().contains(trait);
  }

  final String quoted(String text) {
    return dialect().syntax().literal(text);
  }

  final String freshName() {
    return "contract_" + ++tables;
  }

  /**
   * Makes a table whose first column, {@code id}, numbers its rows; each row is SQL for the rest.
   */
  final String table(String columns, List<String> rows) throws SQLException {
    String table = freshName();
    execute("CREATE TABLE " + table + " (id " + sqlType("INTEGER") + ", " + columns + ")");
    for (int first = 0; first < rows.size(); first += ROWS_PER_INSERT) {
      execute(
          IntStream.range(first, Math.min(rows.size(), first + ROWS_PER_INSERT))
              .mapToObj(row -> "(" + (row + 1) + ", " + rows.get(row) + ")")
              .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
    }
    Optional<String> analyze = analyze(table);
    if (analyze.isPresent()) {
      execute(analyze.get());
    }
    return table;
  }

  static List<String> rows(int count, IntFunction<String> row) {
    return IntStream.range(0, count).mapToObj(row).toList();
  }

  static Map<String, Object> by(String table, String... columns) {
    return Map.of("table", table, "split", Map.of("by", List.of(columns)));
  }

  static Map<String, Object> strategy(String strategy) {
    return Map.of("strategy", strategy);
  }

  /** The first column of a query's rows, in the order that the server gives them. */
  final List<Long> serverIds(String query) throws SQLException {
    List<Long> ids = new ArrayList<>();
    try (Statement statement = connection().createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        ids.add(result.getLong(1));
      }
    }
    return ids;
  }

  static List<Long> ids(List<List<@Nullable String>> rows) {
    return rows.stream().map(row -> Long.valueOf(Objects.requireNonNull(row.get(0)))).toList();
  }

  /**
   * Checks that the splits hold just the rows that the server finds without them.
   *
   * @return the number of rows in each split
   */
  final List<Integer> assertEachRowOnce(Map<String, ?> keys, int tasks)
      throws IOException, SQLException {
    Object from = keys.containsKey("table") ? keys.get("table") : "(" + keys.get("query") + ") q";
    String where = keys.containsKey("where") ? " WHERE " + keys.get("where") : "";
    List<Long> expected = serverIds("SELECT id FROM " + from + where + " ORDER BY id");
    try (SourceRun run = plan(keys, tasks)) {
      List<Long> read = new ArrayList<>();
      List<Integer> sizes = new ArrayList<>();
      for (int split = 0; split < run.splits().size(); split++) {
        List<Long> ids = ids(run.rows(split));
        read.addAll(ids);
        sizes.add(ids.size());
      }
      Collections.sort(read);
      assertThat(read).as("%s in the splits %s", keys, run.splits()).isEqualTo(expected);
      assertThat(sizes).hasSizeLessThanOrEqualTo(tasks);
      return sizes;
    }
  }

  /** Checks, too, that there are as many splits as tasks, and none has over 1.15 times the mean. */
  final void assertEven(Map<String, ?> keys, int tasks) throws IOException, SQLException {
    List<Integer> sizes = assertEachRowOnce(keys, tasks);
    double mean = sizes.stream().mapToInt(Integer::intValue).average().orElseThrow();
    assertThat(sizes).as("the splits of %s", keys).hasSize(tasks);
    assertThat(Collections.max(sizes) / mean)
        .as("%s gives %s", keys, sizes)
        .isLessThanOrEqualTo(1.15);
  }
}
