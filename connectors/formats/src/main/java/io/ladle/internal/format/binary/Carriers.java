package io.ladle.internal.format.binary;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which of a format's logical types carry values. The others are written as their text. */
public enum Carriers {
  /** Those that Spark and Hive know: no UUID, no time of day, and no nanoseconds. */
  PORTABLE,
  ALL;

  public static final Option<Carriers> KEY =
      Option.choice(
              "logicalTypes",
              "With portable, the types that Spark or Hive refuse (UUIDs, times of day and"
                  + " nanoseconds) are written as strings. With all, they get the format's own"
                  + " types.",
              Carriers.class)
          .orElse(PORTABLE);

  /** The type as which values are written. */
  public DataType of(DataType type) {
    return type.mapLeaves(leaf -> this == PORTABLE && isRefused(leaf) ? DataType.STRING : leaf);
  }

  private static boolean isRefused(DataType leaf) {
    return switch (leaf.kind()) {
      case UUID, TIME -> true;
      case TIMESTAMP, INSTANT -> leaf.ticksPerSecond() > 1_000_000;
      default -> false;
    };
  }

  /**
   * The choice that a file was written with, if its columns show it.
   *
   * @param found the columns as the format's own types describe them
   * @param refined the same, with what the stored schema adds
   * @param alike the kinds that the format writes in one way under both choices
   */
  public static Optional<Carriers> shownBy(
      List<Column> found, Schema refined, Set<DataType.Kind> alike) {
    for (int column = 0; column < found.size(); column++) {
      List<DataType> carried = found.get(column).type().leaves();
      List<DataType> meant = refined.column(column).type().leaves();
      for (int leaf = 0; leaf < meant.size(); leaf++) {
        if (isRefused(meant.get(leaf)) && !alike.contains(meant.get(leaf).kind())) {
          return Optional.of(carried.get(leaf).equals(DataType.STRING) ? PORTABLE : ALL);
        }
      }
    }
    return Optional.empty();
  }
}
