package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.option.Options;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Names and types the columns that a job makes: those of a new table, and those that it adds. */
record NewColumns(Link link, Options options) {
  /**
   * A table that is yet to be made.
   *
   * @param columns its column for each of the input's
   * @param key its primary key, or none
   */
  record NewTable(Map<String, Definitions.Declared> columns, List<String> key) {}

  /** A table for the input, with a key that is given by the input's names. */
  NewTable table(Schema input, List<String> key, CompletionPlanner completer) throws SQLException {
    Map<String, Definitions.Declared> declared = new LinkedHashMap<>();
    UnaryOperator<String> naming = newNames(AbsentValues.removeFrom(input).names());
    for (Column column : AbsentValues.removeFrom(input).columns()) {
      String name = column.name();
      boolean required =
          key.contains(name) || (!column.nullable() && link.loading().keepsNotNull(column));
      String type = typeFor(column, new Schema(input.columns(), completer.keyAround(name, key)));
      declared.put(
          name,
          new Definitions.Declared(
              column.withName(naming.apply(name)).withNullable(!required),
              completer.collated(name, type) + completer.identity(name, required)));
    }
    return new NewTable(declared, key.stream().map(naming).toList());
  }

  /** The name that each of the input's columns has in a new table. */
  private UnaryOperator<String> newNames(List<String> input) {
    if (!options.get(JdbcSinkKeys.PLAIN_NAMES)) {
      return name -> name;
    }
    List<String> plain = PlainNames.of(input);
    return name -> link.dialect().syntax().fold(plain.get(input.indexOf(name)));
  }

  /** The input's columns that a table lacks. */
  List<LoadPlan.Addition> lacking(Target target, Schema input) throws SQLException {
    List<LoadPlan.Addition> additions = new ArrayList<>();
    List<String> lacking;
    try {
      lacking =
          ColumnMatches.unmatched(
              AbsentValues.removeFrom(input).names(),
              target.columns().stream().map(TargetColumn::name).toList());
    } catch (IllegalArgumentException ambiguous) {
      // The layout reports it.
      return additions;
    }
    for (Column column : input.columns()) {
      if (lacking.contains(column.name())) {
        String type = typeFor(column, new Schema(input.columns(), List.of()));
        additions.add(new LoadPlan.Addition(column.name(), type));
      }
    }
    return additions;
  }

  String typeFor(Column column, Schema table) throws SQLException {
    try {
      return link.loading().typeFor(link.connection(), column, table);
    } catch (UnavailableException e) {
      throw new LadleException(
          "cannot create the column \"%s\" (%s) of %s: %s; create it yourself, or change its type at the source"
              .formatted(
                  column.name(), column.type(), options.get(JdbcSinkKeys.TABLE), e.getMessage()),
          e);
    }
  }
}
