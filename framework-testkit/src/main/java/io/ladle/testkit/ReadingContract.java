package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.SqlSyntax;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The tests of reading that every dialect inherits: splits, paging, snapshots, types and names. A
 * subclass names its dialect, makes a database, and declares its traits and types.
 */
public abstract class ReadingContract extends SnapshotContract {
  /** The database's types, with their extreme and awkward values. */
  protected abstract List<TypeCase> typeCases();

  @TestFactory
  protected Stream<DynamicTest> valuesArriveExactlyOnEveryPathAndServeAsCutPoints() {
    return typeCases().stream()
        .map(type -> DynamicTest.dynamicTest(type.sqlType(), () -> check(type)));
  }

  private void check(TypeCase type) throws IOException, SQLException {
    List<String> literals = new ArrayList<>(List.of("NULL"));
    List<List<@Nullable String>> expected = new ArrayList<>();
    expected.add(Arrays.<@Nullable String>asList("1", null));
    for (TypeCase.Value value : type.values()) {
      literals.add(value.literal());
      expected.add(Arrays.<@Nullable String>asList("" + literals.size(), value.text()));
    }
    String table = table("v " + type.sqlType(), literals);
    List<Map<String, ?>> jobs =
        List.of(
            Map.of("table", table, "bulk", false),
            has(Trait.BULK_READER)
                ? Map.of("table", table)
                : Map.of("query", "SELECT * FROM " + table));
    for (Map<String, ?> keys : jobs) {
      try (SourceRun run = plan(keys, 1)) {
        assertThat(run.schema().column(1).type())
            .as("the type of %s", type.sqlType())
            .isEqualTo(DataType.parse(type.type()));
        assertThat(run.rows())
            .as("%s with %s", type.sqlType(), keys)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
    Map<String, ?> paging =
        Map.of("table", table, "columns", List.of("v", "id"), "split", strategy("paging"));
    if (type.ordered()) {
      // Each value is a cut point, so a literal that is not exact leaves some split empty.
      assertThat(assertEachRowOnce(by(table, "v"), literals.size()))
          .as("the ranges of %s", type.sqlType())
          .containsOnly(1);
      try (SourceRun run = plan(paging, 2)) {
        assertThat(run.rows()).hasSameSizeAs(expected).doesNotHaveDuplicates();
      }
    } else {
      for (Map<String, ?> keys : List.of(by(table, "v"), paging)) {
        assertThatThrownBy(() -> plan(keys, 2).close(), "ordering %s", type.sqlType())
            .isInstanceOf(InvalidJobException.class)
            .hasMessageContaining("cannot order");
      }
    }
  }

  @Test
  protected void aBulkReaderIsUsedJustWhereThatIsDeclared() throws Exception {
    String table = table("k " + sqlType("INTEGER"), List.of("1"));
    try (SourceRun usual = plan(Map.of("table", table), 1);
        SourceRun plain = plan(Map.of("table", table, "bulk", false), 1)) {
      assertThat(usual.explanation().facts().equals(plain.explanation().facts()))
          .isNotEqualTo(has(Trait.BULK_READER));
    }
  }

  @Test
  protected void typesOverridesAColumnExactlyOrNamesIt() throws Exception {
    String table = table("k " + sqlType("INTEGER"), List.of("-7", "300"));
    for (boolean bulk : List.of(true, false)) {
      Map<String, String> types = Map.of("id", "decimal(5,2)", "k", "string");
      try (SourceRun run = plan(Map.of("table", table, "types", types, "bulk", bulk), 1)) {
        assertThat(run.schema().column(1).type()).isEqualTo(DataType.STRING);
        assertThat(run.rows())
            .containsExactlyInAnyOrder(Arrays.asList("1.00", "-7"), Arrays.asList("2.00", "300"));
      }
    }
    try (SourceRun run = plan(Map.of("table", table, "types", Map.of("k", "int8")), 1)) {
      assertThatThrownBy(run::rows)
          .hasMessageContainingAll("\"" + dialect().syntax().fold("k") + "\"", "300");
    }
  }

  @Test
  protected void aValuePastTheLimitIsRefusedWithItsColumn() throws Exception {
    String table = table("k " + sqlType("VARCHAR(200)"), List.of(quoted("x".repeat(101))));
    for (boolean bulk : List.of(true, false)) {
      try (SourceRun run = plan(Map.of("table", table, "maxValueSize", 100, "bulk", bulk), 1)) {
        assertThatThrownBy(run::rows)
            .isInstanceOf(LadleException.class)
            .hasMessageContainingAll("\"" + dialect().syntax().fold("k") + "\"", "maxValueSize");
      }
    }
  }

  @Test
  protected void oddNamesWorkAsTableColumnAndSplitColumn() throws Exception {
    SqlSyntax syntax = dialect().syntax();
    List<String> names =
        new ArrayList<>(List.of("id", "a`b", "order", "x.y", "it's?", "数量", "ladle_1", "a desc"));
    List<String> refused = new ArrayList<>();
    (has(Trait.QUOTES_IN_NAMES) ? names : refused).add("a\"b");
    (has(Trait.CASE_SENSITIVE_COLUMNS) ? names : refused).add("Id");
    for (String name : refused) {
      assertThatThrownBy(() -> create(freshName(), List.of("id", name)), "a column named %s", name)
          .isInstanceOfAny(
              SQLException.class, LadleException.class, IllegalArgumentException.class);
    }
    String table = syntax.quote("Odd Name.%_");
    create(table, names);
    List<List<@Nullable String>> expected = new ArrayList<>();
    for (int row = 0; row < 4; row++) {
      int base = row;
      List<String> values = rows(names.size(), column -> "" + (10 * column + (base + column) % 4));
      execute("INSERT INTO " + table + " VALUES (" + String.join(", ", values) + ")");
      expected.add(new ArrayList<>(values));
    }
    List<Map<String, ?>> jobs = new ArrayList<>();
    names.forEach(name -> jobs.add(by(table, name)));
    jobs.add(Map.of("table", table, "split", strategy("paging")));
    for (Map<String, ?> keys : jobs) {
      try (SourceRun run = plan(keys, 2)) {
        assertThat(run.schema().names()).isEqualTo(names);
        assertThat(run.splits()).hasSize(2);
        assertThat(run.rows()).as("%s", keys).containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private void create(String table, List<String> columns) throws SQLException {
    execute(
        columns.stream()
            .map(name -> dialect().syntax().quote(name) + " " + sqlType("INTEGER"))
            .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (", ")")));
  }

  @Test
  protected void aQueryOrFilterMayEndInASemicolonOrAComment() throws Exception {
    String table = table("k " + sqlType("INTEGER"), rows(10, i -> "" + i));
    for (String end : List.of(";\n", " -- the end", "; -- the end")) {
      Map<String, ?> keys =
          Map.of(
              "query",
              "SELECT * FROM " + table + end,
              "where",
              "id = 2 OR id = 9" + end,
              "split",
              Map.of("by", "k"));
      try (SourceRun run = plan(keys, 2)) {
        assertThat(ids(run.rows())).containsExactly(2L, 9L);
      }
    }
  }

  @Test
  protected void theCatalogueKnowsKeysAndOffersTheTableThatWasMeant() throws Exception {
    String integer = sqlType("INTEGER") + " NOT NULL";
    execute("CREATE TABLE shipments (a %s, b %s, PRIMARY KEY (b, a))".formatted(integer, integer));
    SqlSyntax syntax = dialect().syntax();
    try (SourceRun run = plan(Map.of("table", "shipments"), 1)) {
      assertThat(run.schema().key()).containsExactly(syntax.fold("b"), syntax.fold("a"));
    }
    assertThatThrownBy(() -> plan(Map.of("table", "shipmnets"), 1).close())
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("there is no table", "did you mean", syntax.fold("shipments"));
    assertThatThrownBy(() -> plan(Map.of("table", "shipments", "where", "nonesuch = 1"), 1).close())
        .isInstanceOf(LadleException.class)
        .hasMessageMatching("(?is).*nonesuch.*");
  }
}
