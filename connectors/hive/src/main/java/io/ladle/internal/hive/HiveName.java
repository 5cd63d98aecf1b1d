package io.ladle.internal.hive;

import io.ladle.api.data.Excerpts;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.table.TableReferences;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's name in the metastore, which keeps both parts in lower case. */
record HiveName(String database, String table) {
  private static final Pattern NAME = Pattern.compile("(?:`?(\\w+)`?\\.)?`?(\\w+)`?");

  /**
   * Reads {@code DATABASE.NAME} or {@code NAME}.
   *
   * @throws IllegalArgumentException with a clause for the user
   */
  static HiveName parse(String text) {
    Matcher parts = NAME.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Excerpts.quote(text)
              + " is no name for Hive; expected DATABASE.NAME, of letters, digits and _");
    }
    return new HiveName(Objects.requireNonNullElse(parts.group(1), "default"), parts.group(2));
  }

  static HiveName of(Options options) {
    return parse(options.get(HiveKeys.TABLE));
  }

  /** Reports a job's {@code table} if it is no name, whatever its references may stand for. */
  static void check(Options options, Problems problems) {
    try {
      parse(
          TableReferences.fill(
              options.get(HiveKeys.TABLE), new TableName("s", "t"), HiveName::plain));
    } catch (IllegalArgumentException e) {
      problems.add(HiveKeys.TABLE.name(), String.valueOf(e.getMessage()));
    }
  }

  /** Any name as a part of one of Hive's. */
  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
