package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.api.dialect.TableName;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's columns as the log has them, and the key of a row there. */
final class LoggedTable {
  /**
   * A row's values before or after a change.
   *
   * @param included which columns it has, since the server may log only those that it needs
   */
  record Image(BitSet included, List<@Nullable Serializable> cells) {
    Image(BitSet included, Serializable[] cells) {
      this(included, Arrays.asList(cells));
    }

    @Nullable Serializable cell(int column) {
      return cells.get(included.get(0, column).cardinality());
    }
  }

  private final TableName name;
  private final List<LoggedColumn> columns;
  private final int[] key;
  private final List<Optional<LoggedColumn.Printer>> printers;

  LoggedTable(TableName name, List<LoggedColumn> columns, List<String> key) {
    this.name = name;
    this.columns = columns;
    this.key = key.stream().mapToInt(this::indexOf).toArray();
    printers =
        Arrays.stream(this.key)
            .mapToObj(
                i -> i < 0 ? Optional.<LoggedColumn.Printer>empty() : columns.get(i).printer())
            .toList();
  }

  TableName name() {
    return name;
  }

  List<LoggedColumn> columns() {
    return columns;
  }

  private int indexOf(String column) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name().equalsIgnoreCase(column))
        .findFirst()
        .orElse(-1);
  }

  boolean hasInKey(List<String> some) {
    return some.stream()
        .mapToInt(this::indexOf)
        .anyMatch(column -> IntStream.of(key).anyMatch(part -> part == column));
  }

  boolean hasReadableKey() {
    return printers.stream().allMatch(Optional::isPresent);
  }

  /** A row's key, with the values of an earlier image where it has none of its own. */
  Optional<List<String>> key(Image row, @Nullable Image earlier) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < key.length; i++) {
      Image holder = row.included().get(key[i]) ? row : earlier;
      Serializable cell =
          holder != null && holder.included().get(key[i]) ? holder.cell(key[i]) : null;
      try {
        Optional<String> text =
            cell == null ? Optional.empty() : printers.get(i).orElseThrow().print(cell);
        if (text.isEmpty()) {
          return Optional.empty();
        }
        values.add(text.get());
      } catch (ClassCastException alteredSince) {
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  /** Whether an update may have changed any of some columns. */
  boolean differs(List<String> some, Image before, Image after) {
    return some.stream()
        .mapToInt(this::indexOf)
        .anyMatch(
            i ->
                i < 0
                    || (after.included().get(i)
                        && !(before.included().get(i)
                            && Objects.deepEquals(before.cell(i), after.cell(i)))));
  }

  /** Some columns, and all that may be computed from them. */
  List<String> dependingOn(List<String> some) {
    return columns.stream()
        .filter(
            column -> column.generated() || some.stream().anyMatch(column.name()::equalsIgnoreCase))
        .map(LoggedColumn::name)
        .toList();
  }
}
