package io.ladle.api.mirror;

import io.ladle.api.condition.Condition;
import io.ladle.api.condition.ConditionParser;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which rows of its source a run gives to a mirror, and so which stored rows that may delete.
 *
 * @param changesOnly whether a stored row whose key the run does not give stays. The run then has
 *     the rows that may have changed, whole, and a {@linkplain io.ladle.api.data.Batch#markDelete
 *     delete} for each key that may be gone. No key comes twice, a delete has NULL outside its key,
 *     and the sink's key is that of the rows. Otherwise the run has all rows and no delete, but it
 *     may lack bad rows: see {@link io.ladle.api.connector.Sink#sparesBy}.
 * @param filtered whether the job leaves some of the source's rows out. A stored row that the run
 *     lacks or deletes may then lie outside the filter, and must stay unless the job says {@code
 *     "replace": "all"}. A sink that cannot tell stops before it deletes one.
 * @param condition the whole filter, if it is a condition that holds of the rows as the sink gets
 *     them
 */
public record Extent(boolean changesOnly, boolean filtered, Optional<Where> condition) {

  /** Every row of the source. */
  public static final Extent ALL = new Extent(false, false, Optional.empty());

  /**
   * SQL that can follow {@code WHERE}.
   *
   * @param dialect the name of the dialect in which it is written
   */
  public record Where(String dialect, String sql) {
    /** What a collation, or a dialect's escapes, could make true here and false there. */
    private static final Pattern LOOSE =
        Pattern.compile("(?i)[<>!\\\\]|\\b(like|between|not(?!\\s+null))\\b");

    /**
     * A test that is true only of rows that meet it, if it is simple enough to make one. Where it
     * compares text, others may meet it too.
     */
    public Optional<Condition> proof(Schema rows) {
      List<Column> tested = new ArrayList<>();
      try {
        Condition test =
            ConditionParser.parse(
                sql,
                rows,
                name -> {
                  int index = ColumnNames.require(name, rows.names(), "columns");
                  tested.add(rows.column(index));
                  return index;
                });
        boolean texts =
            tested.stream().anyMatch(column -> column.type().kind() == DataType.Kind.STRING);
        return texts && sql.contains("'") && LOOSE.matcher(sql).find()
            ? Optional.empty()
            : Optional.of(test);
      } catch (IllegalArgumentException beyondLadle) {
        return Optional.empty();
      }
    }

    /**
     * Whether it means the same in every dialect, as it does if it is simple and quotes nothing.
     */
    public boolean isPortable(Schema rows) {
      return sql.chars().noneMatch(c -> "'\"`".indexOf(c) >= 0) && proof(rows).isPresent();
    }
  }
}
