package io.ladle.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Names for a table's columns from a file's headers: {@code First Name} is {@code first_name}. */
public final class PlainNames {
  /** The longest name that all common databases take. */
  private static final int MOST_BYTES = 63;

  private PlainNames() {}

  /**
   * A distinct plain name for each name. Those that would be the same are numbered by their
   * spelling and not by their place, so that a file with its columns in another order gets the
   * same.
   */
  public static List<String> of(List<String> names) {
    List<String> plain = new ArrayList<>(names.stream().map(PlainNames::of).toList());
    Set<String> wanted = Set.copyOf(plain);
    Set<String> given = new HashSet<>();
    List<Integer> turns =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(
                Comparator.comparing((Integer i) -> !names.get(i).equals(plain.get(i)))
                    .thenComparing(names::get))
            .toList();
    for (int i : turns) {
      String name = plain.get(i);
      for (int n = 2; given.contains(name) || (n > 2 && wanted.contains(name)); n++) {
        name = fit(plain.get(i), "_" + n);
      }
      given.add(name);
      plain.set(i, name);
    }
    return List.copyOf(plain);
  }

  /** The column of each name, if the table has all the columns that {@link #of} would give it. */
  public static Optional<Map<String, String>> match(List<String> names, List<String> columns) {
    Set<String> exact = new HashSet<>(columns);
    Map<String, String> lower = new HashMap<>();
    columns.forEach(column -> lower.put(column.toLowerCase(Locale.ROOT), column));
    if (columns.size() < names.size() || lower.size() < columns.size()) {
      return Optional.empty();
    }
    Map<String, String> matched = new HashMap<>();
    List<String> plain = exact.containsAll(names) ? names : of(names);
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String column = lower.get(plain.get(i).toLowerCase(Locale.ROOT));
      // A column that has the very name is never passed over, unless only its case is the
      // database's.
      if (column == null
          || (exact.contains(name) && !name.equals(column) && !name.equalsIgnoreCase(of(name)))
          || matched.put(name, column) != null) {
        return Optional.empty();
      }
    }
    return Optional.of(matched);
  }

  private static String of(String name) {
    String unaccented =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("(?<=\\p{IsLatin})\\p{M}+|['’]", "");
    String word =
        Normalizer.normalize(unaccented, Normalizer.Form.NFC)
            .toLowerCase(Locale.ROOT)
            .replace("ß", "ss")
            .replaceAll("[\\x{10000}-\\x{10FFFF}]", " ")
            .replaceAll("[^\\p{L}\\p{M}\\p{Nd}_]+", " ")
            .strip()
            .replaceAll("[ _]* [ _]*", "_");
    if (word.isEmpty()) {
      return "unnamed";
    }
    return fit(Character.isDigit(word.charAt(0)) ? "c_" + word : word, "");
  }

  private static String fit(String word, String suffix) {
    String name = word.substring(0, Math.min(word.length(), MOST_BYTES));
    while (name.getBytes(UTF_8).length + suffix.length() > MOST_BYTES) {
      name = name.substring(0, name.length() - 1);
    }
    return name + suffix;
  }
}
