package io.ladle.api.position;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * How far an incremental job has read. A sink stores it as one JSON object with these fields, and
 * need not understand them.
 *
 * @param fields the source's own plain values, beside {@link #RUN}, {@link #JOB} and {@link
 *     #TARGET}, which the engine sets
 */
public record Position(Map<String, Object> fields) {
  /** The run that stored it, by which a rival's change is noticed. */
  public static final String RUN = "run";

  /** The name of that run's job. */
  public static final String JOB = "job";

  /** The {@linkplain Contents#id id} of the target, if it had rows after that run. */
  public static final String TARGET = "target";

  /**
   * A source sets this to the column whose values the position holds, so that they stay hidden; or
   * to several, with a comma and a space between them.
   */
  public static final String COLUMN = "column";

  /** A source sets this to the highest value that has been delivered, for the user to see. */
  public static final String LAST = "last";

  /** The engine keeps here the columns that the run delivered, for {@link Drift}. */
  public static final String COLUMNS = "columns";

  public Position {
    Map<String, Object> copy = new LinkedHashMap<>(fields);
    copy.values().removeIf(Objects::isNull);
    fields = Collections.unmodifiableMap(copy);
  }

  /** A source's values, as a run of a job stores them. */
  public static Position of(Map<String, ?> values, String run, String job, String target) {
    Map<String, Object> fields = new LinkedHashMap<>(values);
    fields.put(RUN, run);
    fields.put(JOB, job);
    fields.put(TARGET, target);
    return new Position(fields);
  }

  /** A field as text, which is empty if there is no such field. */
  public String text(String field) {
    return fields.getOrDefault(field, "").toString();
  }

  public String run() {
    return text(RUN);
  }

  public String column() {
    return text(COLUMN);
  }

  public String last() {
    return text(LAST);
  }

  /**
   * Whether its runs left rows in a target.
   *
   * @param own whether the position is kept with that target
   */
  public boolean hasFilled(Contents contents, boolean own) {
    if (!fields.containsKey(TARGET)) {
      // Version 1 names no target, but lists the last rows that it delivered.
      return own && !text("seen").isEmpty();
    }
    return own ? !text(TARGET).isEmpty() : text(TARGET).equals(contents.id());
  }
}
