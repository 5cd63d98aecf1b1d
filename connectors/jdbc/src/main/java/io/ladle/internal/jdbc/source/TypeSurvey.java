package io.ladle.internal.jdbc.source;

import com.google.common.collect.Lists;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.dialect.ArrayMapping;
import io.ladle.internal.jdbc.split.Selection;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives real types to numbers of no precision and to arrays, which are otherwise text. It asks the
 * database about all their values, unless the target has settled the type.
 */
final class TypeSurvey {
  /** With five aggregates for each, no database's limit on a result's columns is met. */
  private static final int COLUMNS_PER_QUERY = 150;

  private static final int TOO_FINE = DataType.MAX_DECIMAL_DIGITS + 1;

  /**
   * A column whose type its values decide.
   *
   * @param array how it is read as a list, if it is one of arrays
   */
  record Open(String name, String quoted, @Nullable ArrayMapping array) {
    /** SQL for an aggregate over its numbers, in which {@code %1$s} stands for one of them. */
    String over(String function, String value) {
      if (array == null) {
        return function + "(" + value.formatted(quoted) + ")";
      }
      String inner = function + "(" + value.formatted(ArrayMapping.ELEMENT) + ")";
      return function + "(" + array.ofElements().apply(quoted, inner) + ")";
    }

    DataType element() {
      return array == null ? DataType.NUMERIC : array.element();
    }
  }

  private final Connection connection;
  private final Selection selection;
  private final TypeWishes wishes;
  private final Map<String, @Nullable String> answers = new HashMap<>();
  private final Map<String, DataType> types = new LinkedHashMap<>();
  private final List<String> reasons = new ArrayList<>();

  TypeSurvey(Connection connection, Selection selection, TypeWishes wishes) {
    this.connection = connection;
    this.selection = selection;
    this.wishes = wishes;
  }

  /** The columns that get another type. */
  Map<String, DataType> decide(List<Open> columns) throws SQLException {
    List<Open> unsettled = new ArrayList<>();
    for (Open column : columns) {
      if (wishes.except().contains(column.name())) {
        continue;
      }
      Optional<DataType> fixed = typeIn(wishes.fixed(), column);
      boolean wished = column.array() == null ? wishes.decimals() : wantsList(column.array());
      if (fixed.isEmpty() && wished) {
        unsettled.add(column);
      }
      fixed
          .filter(
              type ->
                  column.array() == null ? wished && type.kind() == Kind.DECIMAL : type.isJson())
          .ifPresent(type -> types.put(column.name(), type));
    }
    for (List<Open> some : Lists.partition(unsettled, COLUMNS_PER_QUERY)) {
      ask(some.stream().flatMap(this::questions).toList());
      for (Open column : some) {
        decide(column);
      }
    }
    return types;
  }

  private boolean wantsList(ArrayMapping array) {
    return switch (wishes.lists()) {
      case NONE -> false;
      case BUT_DOCUMENTS -> !array.documents();
      case ALL -> true;
    };
  }

  /** Why some columns stay text. */
  List<String> reasons() {
    return reasons;
  }

  private static Optional<DataType> typeIn(List<Column> stored, Open column) {
    return stored.stream()
        .filter(it -> it.name().equals(column.name()))
        .map(Column::type)
        .findAny();
  }

  private Stream<String> questions(Open column) {
    List<String> sql = new ArrayList<>();
    if (column.array() != null) {
      sql.addAll(depths(column.array(), column));
    }
    if (isOpenNumber(column) || column.element().kind() == Kind.DECIMAL) {
      sql.addAll(bounds(column));
    }
    if (isOpenNumber(column)) {
      sql.add(fraction(column, IntStream.of(DecimalRoom.USUAL_SCALE)));
    }
    return sql.stream();
  }

  private boolean isOpenNumber(Open column) {
    return wishes.decimals() && column.element().equals(DataType.NUMERIC);
  }

  private static List<String> depths(ArrayMapping array, Open column) {
    String depth = array.depth().apply(column.quoted());
    return List.of("MIN(" + depth + ")", "MAX(" + depth + ")");
  }

  private static List<String> bounds(Open column) {
    return List.of(column.over("MIN", "%1$s"), column.over("MAX", "%1$s"));
  }

  /** SQL for the first of some scales that holds every number. */
  private static String fraction(Open column, IntStream scales) {
    return column.over(
        "MAX",
        scales
            .mapToObj(scale -> "WHEN %1$s = ROUND(%1$s, " + scale + ") THEN " + scale)
            .collect(
                Collectors.joining(
                    " ", "CASE ", " WHEN %1$s IS NOT NULL THEN " + TOO_FINE + " END")));
  }

  private void decide(Open column) throws SQLException {
    ArrayMapping array = column.array();
    if (array == null) {
      number(column).ifPresent(type -> types.put(column.name(), type));
      return;
    }
    List<Integer> depths = given(depths(array, column)).map(Integer::valueOf).distinct().toList();
    if (depths.contains(0) || depths.size() > 1) {
      stays(
          column,
          depths.contains(0) ? "an array does not start at 1" : "its arrays differ in depth");
      return;
    }
    DataType type = array.element();
    if (isOpenNumber(column)) {
      type = number(column).orElse(type);
    } else if (type.kind() == Kind.DECIMAL && !isFinite(column)) {
      type = DataType.NUMERIC;
    }
    for (int left = depths.isEmpty() ? 1 : depths.get(0); left > 0; left--) {
      type = DataType.list(type);
    }
    types.put(column.name(), type);
  }

  private boolean isFinite(Open column) {
    Optional<String> odd = given(bounds(column)).filter(it -> !it.matches(".*[0-9]")).findAny();
    odd.ifPresent(value -> stays(column, "it holds " + value));
    return odd.isEmpty();
  }

  private Optional<DataType> number(Open column) throws SQLException {
    if (!isFinite(column)) {
      return Optional.empty();
    }
    int whole =
        given(bounds(column))
            .mapToInt(bound -> DecimalRoom.wholeDigits(new BigDecimal(bound)))
            .max()
            .orElse(0);
    Optional<DataType> former =
        typeIn(wishes.former(), column)
            .map(type -> type.leaves().get(0))
            .filter(type -> type.kind() == Kind.DECIMAL && !type.isLong());
    DecimalRoom room = room(whole, fraction(column, IntStream.of(DecimalRoom.USUAL_SCALE)));
    if (!former.map(room::fits).orElse(room.fitsUsual())) {
      String exact = fraction(column, IntStream.range(0, TOO_FINE));
      ask(List.of(exact));
      room = room(whole, exact);
    }
    Optional<DataType> type = former.filter(room::fits).or(room::decimal);
    if (type.isEmpty()) {
      stays(
          column,
          "its numbers need %d digits before the point and %s after it, and a decimal has 38"
              .formatted(whole, room.fraction() < TOO_FINE ? room.fraction() : "more than 38"));
    }
    return type;
  }

  private DecimalRoom room(int whole, String fraction) {
    return new DecimalRoom(
        whole, given(List.of(fraction)).mapToInt(Integer::parseInt).findAny().orElse(0));
  }

  private void stays(Open column, String why) {
    reasons.add("\"" + column.name() + "\" stays text, as " + why);
  }

  /** The answers that are not NULL. */
  private Stream<String> given(List<String> questions) {
    return questions.stream().flatMap(question -> Stream.ofNullable(answers.get(question)));
  }

  private void ask(List<String> questions) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(selection.aggregate(questions.toArray(String[]::new)))) {
      result.next();
      for (int i = 0; i < questions.size(); i++) {
        answers.put(questions.get(i), result.getString(i + 1));
      }
    }
  }
}
