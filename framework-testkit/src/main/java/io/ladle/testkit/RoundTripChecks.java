package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The part of the {@link LoadingContract} in which values and names leave a table and come back.
 * The judge is the database: its own text for both copies, or its own comparison.
 */
interface RoundTripChecks extends LoadChecks {
  /** Kinds whose text shows more than their value: an offset, or zeros that pad. */
  Set<DataType.Kind> BY_VALUE =
      Set.of(DataType.Kind.INSTANT, DataType.Kind.DECIMAL, DataType.Kind.INT64);

  @ParameterizedTest
  @CsvSource({
    "append, atomic, true",
    "append, direct, true",
    "append, direct, false",
    "upsert, atomic, false",
    "upsert, direct, true",
    "update, atomic, true",
    "update, direct, true"
  })
  default void everyTypeLoadsBackUnchanged(String mode, String commit, boolean bulk)
      throws Exception {
    createTypedTables();
    if (!mode.equals("append")) {
      int firstPresent = mode.equals("update") ? 0 : 1;
      db().execute("INSERT INTO $T (id) SELECT id FROM $T_s WHERE id >= " + firstPresent);
    }

    db().from("$T_s").load("mode", mode, "commit", commit, "bulk", bulk);

    assertSameValues();
  }

  /** ORC is not among them, since it cannot hold every date. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "avro", "jsonl"})
  default void everyTypeComesBackFromAFileUnchanged(String format) throws Exception {
    createTypedTables();

    db().from("$T_s").via(format).load();

    assertSameValues();
  }

  @Test
  default void aNewTableHoldsEveryValueOfEveryType() throws Exception {
    createTypedTables();

    db().from("$T_s").load("table", db().table() + "_made", "create", true);
    db().from("$T_made").load("commit", "staged");

    assertSameValues();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "avro"})
  default void oddNamesComeBackFromAFileWithTheirOwnValues(String format) throws Exception {
    List<String> names =
        new ArrayList<>(
            List.of("id", "a`b", "order", "x.y", "net-price", "net_price", "数量", "p#1", "p$1"));
    for (String rare : List.of("a\"b", "Id")) {
      if (canName(rare)) {
        names.add(rare);
      }
    }
    StringJoiner values = new StringJoiner(", ");
    names.forEach(name -> values.add(Integer.toString(names.indexOf(name))));
    db().execute(integers("$T_s", names), "INSERT INTO $T_s VALUES (" + values + ")");

    LoadBench.Job job = db().from("$T_s").via(format);
    job.load("create", true);
    job.load("mode", "update", "key", "id");

    assertThat(db().query("SELECT " + quoted(names, "") + " FROM $T"))
        .containsExactly(values.toString().replace(", ", "|"));
  }

  /** Whether the database allows a name beside {@code id}. */
  private boolean canName(String name) {
    try {
      db().execute(integers("$T_n", List.of("id", name)), "DROP TABLE $T_n");
      return true;
    } catch (SQLException | RuntimeException refused) {
      return false;
    }
  }

  private String integers(String table, List<String> names) {
    return "CREATE TABLE " + table + " (" + quoted(names, " INT") + ")";
  }

  private String quoted(List<String> names, String suffix) {
    return names.stream()
        .map(name -> dialect().syntax().quote(name) + suffix)
        .collect(Collectors.joining(", "));
  }

  /** Makes {@code $T_s} with a column for each type and a last row of NULLs, and an empty twin. */
  private void createTypedTables() throws SQLException {
    List<TypeCase> types = typeCases();
    StringJoiner columns = new StringJoiner(", ", " (id INT PRIMARY KEY, ", ")");
    for (int i = 0; i < types.size(); i++) {
      columns.add("c" + i + " " + types.get(i).sqlType());
    }
    db().execute("CREATE TABLE $T_s" + columns, "CREATE TABLE $T" + columns);
    int rows = 1 + types.stream().mapToInt(type -> type.values().size()).max().orElseThrow();
    for (int row = 0; row < rows; row++) {
      StringJoiner values = new StringJoiner(", ", "(" + row + ", ", ")");
      for (TypeCase type : types) {
        values.add(row < type.values().size() ? type.values().get(row).literal() : "NULL");
      }
      db().execute("INSERT INTO $T_s VALUES " + values);
    }
  }

  private void assertSameValues() throws SQLException {
    List<TypeCase> types = typeCases();
    for (int i = 0; i < types.size(); i++) {
      String column = "c" + i;
      if (BY_VALUE.contains(DataType.parse(types.get(i).type()).kind())) {
        String same =
            "SELECT t.id FROM $T t JOIN $T_s s ON t.id = s.id WHERE t.$C = s.$C OR (t.$C IS NULL AND s.$C IS NULL)";
        assertThat(db().query(same.replace("$C", column)))
            .as(types.get(i).sqlType())
            .containsExactlyInAnyOrderElementsOf(db().query("SELECT id FROM $T_s"));
      } else {
        assertThat(db().values("$T", column))
            .as(types.get(i).sqlType())
            .isEqualTo(db().values("$T_s", column));
      }
    }
  }

  private Dialect dialect() {
    return fixture().dialect();
  }

  private List<TypeCase> typeCases() {
    return fixture().typeCases();
  }
}
