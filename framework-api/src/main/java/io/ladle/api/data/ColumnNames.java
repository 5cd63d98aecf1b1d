package io.ladle.api.data;

import io.ladle.api.LadleException;
import io.ladle.api.option.Suggestions;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The rule for column names. A name stands for the column of exactly that spelling. Failing that,
 * it stands for the nearest one: in another letter case, then with spaces for underscores, then
 * with neither. If two are equally near, it stands for none of them.
 */
public final class ColumnNames {
  /** What is returned for a name that stands for no column, or could stand for several. */
  public static final int NONE = -1;

  private static final Pattern GAPS = Pattern.compile("[\\s\\p{Z}_]");

  /** From the strictest to the most forgiving. */
  private enum Spelling {
    EXACT,
    ANY_CASE,
    SPACES_AS_UNDERSCORES,
    NO_GAPS;

    String of(String name) {
      return switch (this) {
        case EXACT -> name;
        case ANY_CASE -> name.strip().toLowerCase(Locale.ROOT);
        case SPACES_AS_UNDERSCORES -> fold(name);
        case NO_GAPS -> {
          StringBuilder bare = new StringBuilder();
          GAPS.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
              .replaceAll("")
              .codePoints()
              .forEach(c -> bare.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
          yield bare.toString();
        }
      };
    }
  }

  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> loose = new HashMap<>();

  public ColumnNames(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      exact.put(names.get(i), i);
      loose.merge(fold(names.get(i)), i, (first, second) -> NONE);
    }
  }

  /**
   * The column for a name in a file's data, or {@link #NONE}. A file may have more names than a job
   * reads, so the rule's last step is not taken: {@code ab} is not read as {@code a_b}.
   */
  public int indexOf(String name) {
    Integer index = exact.get(name);
    return index != null ? index : loose.getOrDefault(fold(name), NONE);
  }

  /**
   * The column that a name stands for, if any.
   *
   * @throws IllegalArgumentException with a clause for the user, if it could stand for several
   */
  public static Optional<String> find(String name, List<String> columns) {
    return columns.contains(name)
        ? Optional.of(name)
        : Optional.ofNullable(pair(List.of(name), columns).get(name));
  }

  /**
   * The number of the column that a name stands for.
   *
   * @param what the columns in words, for the advice
   * @throws IllegalArgumentException with a clause for the user, if there is none or several
   */
  public static int require(String name, List<String> columns, String what) {
    Optional<String> found = find(name, columns);
    if (found.isEmpty()) {
      String advice =
          name.contains(",")
              ? "write several as a list, such as [\"a\", \"b\"]"
              : Suggestions.advice(name, columns, what);
      throw new IllegalArgumentException("there is no column \"" + name + "\"; " + advice);
    }
    return columns.indexOf(found.get());
  }

  /**
   * The column of each name that has one. A column that one name has is not given to a name that is
   * further from it.
   *
   * @throws IllegalArgumentException with a clause for the user, if a name could stand for several
   */
  public static Map<String, String> pair(List<String> names, List<String> columns) {
    Map<String, String> matched = new HashMap<>();
    for (Spelling spelling : Spelling.values()) {
      if (matched.size() == names.size()) {
        break;
      }
      Set<String> taken = Set.copyOf(matched.values());
      Map<String, List<String>> free =
          columns.stream()
              .filter(column -> !taken.contains(column))
              .collect(Collectors.groupingBy(spelling::of));
      for (String name : names) {
        List<String> nearest = free.get(spelling.of(name));
        if (nearest != null && !matched.containsKey(name)) {
          if (nearest.size() > 1) {
            throw new IllegalArgumentException(
                "\"%s\" could be \"%s\"; spell it exactly"
                    .formatted(name, String.join("\" or \"", nearest)));
          }
          matched.put(name, nearest.get(0));
        }
      }
    }
    return matched;
  }

  /**
   * Pairs a load's names with a table's columns: by {@link PlainNames} if the table has all of
   * those, and otherwise as {@link #pair} does.
   */
  public static Map<String, String> match(List<String> names, List<String> columns) {
    return PlainNames.match(names, columns).orElseGet(() -> pair(names, columns));
  }

  /** Whether one name could stand for the other, where the other columns are not known. */
  public static boolean alike(String one, String other) {
    return Spelling.NO_GAPS.of(one).equals(Spelling.NO_GAPS.of(other));
  }

  /**
   * The columns that a file's names stand for. A name that is not known makes a column of strings.
   *
   * @throws LadleException if two names stand for one column
   */
  public static List<Column> resolve(List<String> names, List<Column> known) {
    ColumnNames index = new ColumnNames(known.stream().map(Column::name).toList());
    boolean clear =
        names.stream().map(index::indexOf).filter(i -> i != NONE).distinct().count()
            == names.size();
    // Names that only their plain forms tell apart stay as they are, for the sink to match again.
    Map<String, String> plain =
        clear
            ? Map.of()
            : PlainNames.match(names, known.stream().map(Column::name).toList()).orElse(Map.of());
    Map<String, Column> columns = new LinkedHashMap<>();
    for (String name : names) {
      int found = index.indexOf(plain.getOrDefault(name, name));
      Column column = found == NONE ? new Column(name, DataType.STRING) : known.get(found);
      if (!plain.isEmpty()) {
        column = column.withName(name);
      }
      if (columns.putIfAbsent(column.name(), column) != null) {
        throw twice(column.name());
      }
    }
    return List.copyOf(columns.values());
  }

  public static LadleException twice(String column) {
    return new LadleException(
        "two names stand for the column " + Excerpts.quote(column) + "; rename one of them");
  }

  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC)
        .replaceAll("^\\h+|\\h+$", "")
        .replaceAll("\\h+", "_")
        .toLowerCase(Locale.ROOT);
  }
}
