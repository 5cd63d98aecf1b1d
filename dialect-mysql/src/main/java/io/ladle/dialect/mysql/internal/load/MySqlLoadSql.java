package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The SQL of a load, where it departs from the standard's. */
final class MySqlLoadSql implements LoadSql {
  @Override
  public SqlSyntax syntax() {
    return new MySqlSyntax();
  }

  @Override
  public String createTable(TableName table, List<String> definitions) {
    return LoadSql.super.createTable(table, definitions) + " ENGINE=InnoDB ROW_FORMAT=DYNAMIC";
  }

  /**
   * InnoDB stores rows by some key in any case. With this one each attempt appends to pages of its
   * own, and a server that requires primary keys is content.
   */
  @Override
  public List<String> createStaging(Load staging) {
    List<Load.Field> fields = staging.fields();
    List<String> definitions = new ArrayList<>();
    List<String> types =
        StagingTypes.of(fields.stream().map(field -> field.column().declaration()).toList());
    for (int i = 0; i < fields.size(); i++) {
      definitions.add(syntax().quote(fields.get(i).name()) + " " + types.get(i));
    }
    definitions.add(
        "PRIMARY KEY (" + names(fields.subList(fields.size() - 2, fields.size())) + ")");
    return List.of(createTable(staging.table(), definitions));
  }

  @Override
  public Optional<String> createStagingIndex(Load staging) {
    return Optional.empty();
  }

  @Override
  public Optional<String> checkForeignKeys(boolean on) {
    return Optional.of("SET SESSION foreign_key_checks = " + (on ? 1 : 0));
  }

  @Override
  public String update(Load load, String query) {
    return "UPDATE %s t JOIN (%s) s ON %s SET %s"
        .formatted(
            syntax().quote(load.table()),
            query,
            keysMatch(load),
            each(load.values(), "t.%1$s = s.%1$s", ", "));
  }

  /** DISTINCT has the server gather the keys first, as it must to delete from a table it reads. */
  @Override
  public String delete(Load load, String query) {
    return "DELETE t FROM %s t JOIN (SELECT DISTINCT %s FROM (%s) k) s ON %s"
        .formatted(syntax().quote(load.table()), names(load.key()), query, keysMatch(load));
  }

  @Override
  public String differs(Load.Field field) {
    String name = syntax().quote(field.name());
    return "NOT (%s <=> %s)".formatted(exact(field, "t." + name), exact(field, "s." + name));
  }

  @Override
  public Optional<String> rowDigest(List<Load.Field> fields) {
    return Optional.of(
        fields.stream()
            .map(
                field ->
                    "IFNULL(SHA2(%s, 224), '')"
                        .formatted(exact(field, syntax().quote(field.name()))))
            .collect(Collectors.joining(", ", "UNHEX(SHA2(CONCAT_WS(',', ", "), 224))")));
  }

  /** A collation overlooks case and spaces, and a FLOAT's text has only six digits. */
  private static String exact(Load.Field field, String value) {
    String type = field.column().declaration();
    if (type.contains(" COLLATE ") || type.equals("json")) {
      return "CAST(" + value + " AS BINARY)";
    }
    return type.startsWith("float") ? "(" + value + " + 0e0)" : value;
  }

  /** In two steps, because ON DUPLICATE KEY UPDATE would update a row that clashes on any key. */
  @Override
  public List<String> upsert(Load load, String query) {
    return updateThenInsert(load, query);
  }

  @Override
  public String upsertRow(Load load, Target target) throws UnavailableException {
    List<String> key = load.key().stream().map(Load.Field::name).toList();
    for (List<String> other : target.uniqueKeys()) {
      if (!other.containsAll(key) && !hasFreshCounter(other, load, target)) {
        throw new UnavailableException(
            "the table has another unique key, on "
                + String.join(", ", other)
                + ", and MySQL would update a row that matches only that one");
      }
    }
    String assignments =
        load.values().isEmpty()
            ? each(load.key(), "%1$s = %1$s", ", ")
            : each(load.values(), "%1$s = VALUES(%1$s)", ", ");
    return insertRow(load) + " ON DUPLICATE KEY UPDATE " + assignments;
  }

  /** Whether a key has an AUTO_INCREMENT column that the load leaves out, and so never clashes. */
  private static boolean hasFreshCounter(List<String> key, Load load, Target target) {
    return target.columns().stream()
        .filter(column -> column.fill() == TargetColumn.Fill.IDENTITY)
        .map(TargetColumn::name)
        .filter(key::contains)
        .anyMatch(name -> load.fields().stream().noneMatch(field -> field.name().equals(name)));
  }

  /** Even the older binary collations ignore trailing spaces. */
  @Override
  public Optional<String> exactKey(Load.Field field) {
    String type = field.column().declaration();
    return type.contains(" COLLATE ") && !type.endsWith("_0900_bin") && !type.endsWith("_nopad_bin")
        ? Optional.of("CAST(" + syntax().quote(field.name()) + " AS BINARY)")
        : Optional.empty();
  }
}
