package io.ladle.internal.jdbc.increment;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.base.Strings;
import io.ladle.api.LadleException;
import io.ladle.api.position.Position;
import io.ladle.internal.jdbc.PositionJson;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of the position of a column that increases. It is a stored format. Values are in their
 * text form, and the empty text stands for none.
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
 * @param ahead the value above which {@code seen} also has the rows that are dated in the future
 * @param target the id of the target, which the engine sets
 * @param tally the count of the rows below {@code from} or with a NULL, if a run has made one
 */
@JsonIgnoreProperties(Position.COLUMNS)
public record CursorPosition(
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
    List<String> open,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String ahead,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String target,
    @JsonSetter(nulls = Nulls.SET) @Nullable Tally tally) {
  public static final int VERSION = 2;

  public CursorPosition {
    identity = List.copyOf(identity);
    open = List.copyOf(open);
    // Version 1 had neither.
    ahead = Strings.nullToEmpty(ahead);
    target = Strings.nullToEmpty(target);
  }

  /** A position that a user sets: the next run reads the rows above a value. */
  public static CursorPosition after(String value, String job) {
    return new CursorPosition(
        VERSION, "", job, "", "", value, false, value, List.of(), "", "", List.of(), "", "", null);
  }

  /** Reads a stored position, unless a later release has stored it. */
  public static CursorPosition of(Position stored) {
    if (stored.fields().containsKey("mirror")) {
      throw new LadleException(
          "the stored position is a mirror's; keep the mode mirror, or remove it with \"ladle state JOB.json --reset\"");
    }
    int version = stored.fields().get("version") instanceof Integer number ? number : 0;
    if (version < 1 || version > VERSION) {
      throw new LadleException(
          "the stored position has version %d, and this Ladle reads version %d; use a newer Ladle"
              .formatted(version, VERSION));
    }
    return PositionJson.as(stored, CursorPosition.class);
  }

  /** Its fields, as plain values. */
  public Map<String, Object> values() {
    return PositionJson.fieldsOf(this);
  }

  /** What the next run will read, in words. */
  public String describe() {
    if (from.isEmpty()) {
      return seen.isEmpty() || last.isEmpty()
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
