package io.ladle.internal.verify;

import java.util.List;

/**
 * How one table's copy compares with its source.
 *
 * @param name the job's name, or the table's if it has many
 * @param sourceRows the source's rows, after the transforms
 * @param sinkRows the sink's rows
 * @param equal whether both hold the same rows, each as often
 * @param columns the columns that differ
 * @param samples some of the rows that differ
 * @param notes what was not compared, and why
 */
public record Verdict(
    String name,
    long sourceRows,
    long sinkRows,
    boolean equal,
    List<String> columns,
    List<Sample> samples,
    List<String> notes) {
  /** What is wrong with a row at the sink. */
  public enum Fault {
    CHANGED,
    MISSING,
    DOUBLED,
    EXTRA
  }

  /**
   * A row that differs.
   *
   * @param fault what is wrong
   * @param row its key's values or, with no key, all of them
   * @param detail the values that differ, or how often it occurs
   */
  public record Sample(Fault fault, String row, String detail) {}
}
