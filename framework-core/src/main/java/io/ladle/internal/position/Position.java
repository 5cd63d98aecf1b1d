package io.ladle.internal.position;

import io.ladle.api.LadleException;
import java.util.List;

/**
 * How far an incremental job has read. It is a stored format. Values are in their text form, and
 * the empty text stands for none.
 *
 * @param version the version of this layout
 * @param run the run that stored it, by which a rival's change is noticed
 * @param job the name of that run's job
 * @param origin a hash of where that job read
 * @param column the column that increases
 * @param from where the next run starts to read, or none for the lowest value
 * @param inclusive whether it reads that very value too
 * @param last the highest value that has been delivered
 * @param identity the columns from which {@code seen} was made
 * @param seen the fingerprints of the rows from {@code from} to {@code last} that were delivered
 * @param pending a value below which no more rows can come once {@code open} have ended
 * @param open the transactions that were open when it was the highest
 */
public record Position(
    int version,
    String run,
    String job,
    String origin,
    String column,
    String from,
    boolean inclusive,
    String last,
    List<String> identity,
    String seen,
    String pending,
    List<String> open) {
  public static final int VERSION = 1;

  public Position {
    identity = List.copyOf(identity);
    open = List.copyOf(open);
  }

  /** A position that a user sets: the next run reads the rows above a value. */
  public static Position after(String value, String run, String job) {
    return new Position(
        VERSION, run, job, "", "", value, false, value, List.of(), "", "", List.of());
  }

  /** This position, unless a later release has stored it. */
  public Position checked() {
    if (version != VERSION) {
      throw new LadleException(
          "the stored position has version %d, and this Ladle reads version %d; use a newer Ladle"
              .formatted(version, VERSION));
    }
    return this;
  }

  /** What the next run will read, in words. */
  public String describe() {
    if (from.isEmpty()) {
      return seen.isEmpty()
          ? "from the start"
          : "from the start, less the rows delivered up to " + last;
    }
    if (inclusive && from.equals(last) && !seen.isEmpty()) {
      return "after " + from + ", and new rows that tie with it";
    }
    return (inclusive ? "from " : "after ")
        + from
        + (seen.isEmpty() ? "" : ", less the rows delivered up to " + last);
  }
}
