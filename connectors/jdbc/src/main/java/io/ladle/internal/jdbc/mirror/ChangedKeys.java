package io.ladle.internal.jdbc.mirror;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The keys of one table whose rows may have changed, or else why all its rows must be read. */
final class ChangedKeys {
  /** Beyond this many, one pass over a table is hardly slower than looking each up. */
  static final int MOST = 250_000;

  /** What a key costs in memory, beside its characters, in the set and in the plan's SQL. */
  private static final int OVERHEAD = 200;

  /** The memory that the keys of all a job's tables share. */
  static final class Budget {
    private long left = Math.min(128L << 20, Runtime.getRuntime().maxMemory() / 8);
  }

  private final Budget budget;
  private Set<List<String>> keys = new LinkedHashSet<>();
  private final Set<String> suspects = new LinkedHashSet<>();
  private boolean cascaded;
  private long held;
  private Optional<String> whole = Optional.empty();

  ChangedKeys(Budget budget) {
    this.budget = budget;
  }

  void add(List<String> key) {
    if (whole.isEmpty() && keys.add(key)) {
      long cost = OVERHEAD + 8L * key.stream().mapToInt(String::length).sum();
      held += cost;
      budget.left -= cost;
      if (keys.size() > MOST || budget.left < 0) {
        all("too many rows have changed to list");
      }
    }
  }

  /** Notes that rows may be gone, or differ in some columns, which only a comparison can show. */
  void suspect(List<String> columns) {
    cascaded = true;
    suspects.addAll(columns);
  }

  /** Gives up on keys. The first reason stands. */
  void all(String reason) {
    whole = whole.or(() -> Optional.of(reason));
    keys = new LinkedHashSet<>();
    budget.left += held;
    held = 0;
  }

  Optional<String> whole() {
    return whole;
  }

  Optional<List<String>> suspects() {
    return cascaded ? Optional.of(List.copyOf(suspects)) : Optional.empty();
  }

  Set<List<String>> keys() {
    return keys;
  }
}
