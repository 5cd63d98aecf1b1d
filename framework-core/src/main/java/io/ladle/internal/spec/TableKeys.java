package io.ladle.internal.spec;

import io.ladle.api.option.Option;
import io.ladle.api.option.Problems;
import io.ladle.api.table.TablePatterns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The key {@code tables.each} of a job's source, which the engine reads in the source's place. */
final class TableKeys {

  static final String PATH = "$.source.tables.each";

  private final Map<Object, Object> source;
  private final Optional<Object> each;

  TableKeys(Map<?, ?> given) {
    source = new LinkedHashMap<>(given);
    Optional<Object> spelling = spelling(source, TablePatterns.KEY.name());
    if (spelling.map(source::get).orElse(null) instanceof Map<?, ?> tables) {
      Map<Object, Object> rest = new LinkedHashMap<>(tables);
      each = take(rest, "each");
      source.put(spelling.get(), rest);
    } else {
      each = Optional.empty();
    }
  }

  /** The source's keys without it. */
  Map<?, ?> source() {
    return source;
  }

  /** Its value as it is written. */
  Optional<Object> each() {
    return each;
  }

  /** Removes a key in any letter case, and gives its value. */
  static Optional<Object> take(Map<Object, Object> keys, String name) {
    return spelling(keys, name).map(keys::remove);
  }

  private static Optional<Object> spelling(Map<Object, Object> keys, String name) {
    return keys.keySet().stream()
        .filter(key -> key.toString().strip().equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * A part's keys with a table's own over them. False unsets a key that is no flag.
   *
   * @param declared the keys that the part takes in this job
   * @param varies whether a table may set a key
   */
  static Map<Object, Object> lay(
      Map<?, ?> common,
      Map<?, ?> own,
      List<Option<?>> declared,
      Predicate<String> varies,
      Problems problems) {
    Map<Object, Object> keys = new LinkedHashMap<>(common);
    own.forEach(
        (written, value) -> {
          String name = written.toString().strip();
          Optional<Option<?>> option =
              declared.stream().filter(key -> key.name().equalsIgnoreCase(name)).findFirst();
          if (name.equalsIgnoreCase("type")
              || option.filter(key -> key.isSecret() || !varies.test(key.name())).isPresent()) {
            problems.add(name, "cannot differ by table; give this table a job of its own");
            return;
          }
          take(keys, name);
          if (!value.equals(false)
              || option.filter(key -> key.shape() != Option.Shape.FLAG).isEmpty()) {
            keys.put(written, value);
          }
        });
    return keys;
  }
}
