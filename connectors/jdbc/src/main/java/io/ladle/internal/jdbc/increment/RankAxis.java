package io.ladle.internal.jdbc.increment;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SqlField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The values of a cursor of text, or of several columns. Only the database knows how it orders
 * text, so each value that a run meets is compared with those met before, and gets a number between
 * those of its neighbours. The numbers last for one run.
 *
 * <p>A value may also have only a first column. It lies just below all rows that begin so, and lets
 * a time in that column have an overlap and a future, as it has alone.
 */
final class RankAxis implements Axis {

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private final Selection rows;
  private final List<SqlField> fields;
  private final Scan scan;
  private final Function<SQLException, IOException> failure;
  private final NavigableMap<BigDecimal, List<String>> values = new TreeMap<>();
  private final Map<List<String>, BigDecimal> ranks = new HashMap<>();

  /**
   * An axis that has met no value.
   *
   * @param failure words the errors of its queries, which leave it unchecked
   */
  RankAxis(
      Selection rows,
      List<SqlField> fields,
      Scan scan,
      Function<SQLException, IOException> failure) {
    this.rows = rows;
    this.fields = fields;
    this.scan = scan;
    this.failure = failure;
  }

  /** Whether a column's text can be compared with literals, in the order in which it is sorted. */
  static boolean isText(SqlField field) {
    DataType.Kind kind = field.mapping().type().kind();
    return (kind == DataType.Kind.STRING || kind == DataType.Kind.UUID) && field.sortsAsItIs();
  }

  private Optional<NumberAxis> numbers(int column) {
    SqlField field = fields.get(column);
    return NumberAxis.fits(field.mapping().type())
        ? Optional.of(NumberAxis.of(field, rows))
        : Optional.empty();
  }

  @Override
  public Optional<NumberAxis> first() {
    return numbers(0);
  }

  @Override
  public BigDecimal firstOf(BigDecimal value) {
    return first().orElseThrow().parse(parts(value).get(0));
  }

  @Override
  public BigDecimal atOrBelow(BigDecimal number) {
    NumberAxis first = first().orElseThrow();
    return rank(List.of(first.print(first.atOrBelow(number))));
  }

  @Override
  public boolean isTime() {
    return first().filter(NumberAxis::isTime).isPresent();
  }

  @Override
  public boolean isInteger() {
    return false;
  }

  /** Where arithmetic on the first column does not help, it is the value of a row on the way. */
  @Override
  public BigDecimal between(BigDecimal low, BigDecimal high, int step, int steps) {
    Optional<BigDecimal> reckoned =
        first()
            .map(first -> atOrBelow(first.between(firstOf(low), firstOf(high), step, steps)))
            .filter(value -> value.compareTo(low) > 0);
    if (reckoned.isPresent()) {
      return reckoned.get();
    }
    try {
      Selection range = rows.and(above(low, true) + " AND " + below(high, true));
      return nth(range, false, scan.count(range) * step / steps).orElse(low);
    } catch (SQLException e) {
      throw new UncheckedIOException(failure.apply(e));
    }
  }

  /** The value of the row that follows so many others, from the lowest or the highest. */
  Optional<BigDecimal> nth(Selection among, boolean descending, long skipped) throws SQLException {
    List<String> found = new ArrayList<>();
    scan.run(
        among.and(isNotNull()).nth(fields, descending, skipped),
        fields,
        batch -> {
          for (int i = 0; i < fields.size() && batch.size() > 0; i++) {
            found.add(
                normal(i, TextForm.of(fields.get(i).mapping().type()).print(batch.vector(i), 0)));
          }
        });
    return found.isEmpty() ? Optional.empty() : Optional.of(rank(found));
  }

  /** It takes a JSON array, or the values with commas between them. */
  @Override
  public BigDecimal parse(String text) {
    List<@Nullable String> written = new ArrayList<>();
    if (text.startsWith("[")) {
      try {
        JSON.readTree(text).forEach(part -> written.add(part.isNull() ? null : part.asText()));
      } catch (JsonProcessingException malformed) {
        throw new ValueException("expected a JSON array");
      }
    } else {
      written.addAll(
          fields.size() == 1 ? List.of(text) : Splitter.on(',').trimResults().splitToList(text));
    }
    List<String> parts = new ArrayList<>();
    while (written.size() == fields.size()
        && parts.size() < written.size()
        && written.get(parts.size()) != null) {
      parts.add(normal(parts.size(), Objects.requireNonNull(written.get(parts.size()))));
    }
    if (parts.size() != fields.size() && (parts.size() != 1 || first().isEmpty())) {
      throw new ValueException("expected a value for each column");
    }
    return rank(parts);
  }

  private String normal(int column, String text) {
    return numbers(column).map(axis -> axis.print(axis.parse(text))).orElse(text);
  }

  @Override
  public String print(BigDecimal value) {
    List<String> parts = parts(value);
    if (fields.size() == 1 && !parts.get(0).isEmpty() && !parts.get(0).startsWith("[")) {
      return parts.get(0);
    }
    return JSON.valueToTree(Arrays.copyOf(parts.toArray(String[]::new), fields.size())).toString();
  }

  private List<String> parts(BigDecimal value) {
    return Objects.requireNonNull(values.get(value));
  }

  private BigDecimal rank(List<String> parts) {
    BigDecimal known = ranks.get(parts);
    if (known != null) {
      return known;
    }
    List<BigDecimal> met = List.copyOf(values.keySet());
    int at = Collections.binarySearch(Lists.transform(met, this::parts), parts, this::compare);
    int above = -at - 1;
    BigDecimal rank;
    if (at >= 0) {
      rank = met.get(at);
    } else if (above == met.size()) {
      rank = met.isEmpty() ? BigDecimal.ZERO : met.get(above - 1).add(BigDecimal.ONE);
    } else {
      rank =
          above == 0
              ? met.get(0).subtract(BigDecimal.ONE)
              : met.get(above - 1).add(met.get(above)).multiply(HALF);
    }
    values.putIfAbsent(rank, parts);
    ranks.put(parts, rank);
    return rank;
  }

  private int compare(List<String> one, List<String> other) {
    for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
      int order = one.get(i).equals(other.get(i)) ? 0 : compare(i, one.get(i), other.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(one.size(), other.size());
  }

  /** A query with no row lends the column's type and collation to a literal. */
  private int compare(int column, String one, String other) {
    Optional<NumberAxis> numbers = numbers(column);
    if (numbers.isPresent()) {
      return numbers.get().parse(one).compareTo(numbers.get().parse(other));
    }
    Selection none = rows.and("1 = 0");
    String typed =
        "COALESCE((%s), %s)"
            .formatted(none.aggregate(fields.get(column).quoted()), literal(column, one));
    String order =
        "CASE WHEN %1$s < %2$s THEN -1 WHEN %1$s > %2$s THEN 1 ELSE 0 END"
            .formatted(typed, literal(column, other));
    try {
      return (int) scan.numbers(none, "COUNT(*)", order)[1];
    } catch (SQLException e) {
      throw new UncheckedIOException(failure.apply(e));
    }
  }

  private String literal(int column, String text) {
    return numbers(column)
        .map(axis -> axis.literal(axis.parse(text)))
        .orElseGet(() -> fields.get(column).syntax().literal(text));
  }

  @Override
  public String above(BigDecimal value, boolean inclusive) {
    return beyond(parts(value), ">", inclusive || parts(value).size() < fields.size());
  }

  @Override
  public String below(BigDecimal value, boolean inclusive) {
    return beyond(parts(value), "<", inclusive && parts(value).size() == fields.size());
  }

  /** The first comparison stands alone so that an index can serve it. */
  private String beyond(List<String> parts, String sign, boolean inclusive) {
    int last = parts.size() - 1;
    String condition =
        "%s %s%s %s"
            .formatted(
                fields.get(last).quoted(),
                sign,
                inclusive ? "=" : "",
                literal(last, parts.get(last)));
    for (int i = last - 1; i >= 0; i--) {
      condition =
          "%1$s %2$s= %3$s AND (%1$s %2$s %3$s OR %4$s)"
              .formatted(fields.get(i).quoted(), sign, literal(i, parts.get(i)), condition);
    }
    return fields.stream().skip(1).anyMatch(SqlField::nullable)
        ? condition + " AND " + isNotNull()
        : condition;
  }

  @Override
  public String isNotNull() {
    return fields.stream()
        .map(field -> field.quoted() + " IS NOT NULL")
        .collect(Collectors.joining(" AND "));
  }
}
