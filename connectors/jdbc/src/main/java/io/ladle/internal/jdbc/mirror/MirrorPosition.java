package io.ladle.internal.jdbc.mirror;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.ladle.api.LadleException;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.position.Position;
import io.ladle.internal.jdbc.PositionJson;
import java.util.List;
import java.util.Optional;

/**
 * The position of a mirror. It is a stored format, in which the empty text stands for none.
 *
 * @param mirror the version of this layout
 * @param layout a hash of what was read and how it was shaped; with another, all rows are read
 * @param recent for a cursor of times, its {@link RecentRows floors}, or else none
 * @param log the name under which the server keeps the job's log
 * @param at where the next run starts to read that log
 * @param stamp the {@linkplain ChangeLog.Reader#stamp stamp} of the table
 * @param pending the transactions whose changes may be missing from the log
 */
@JsonIgnoreProperties({Position.RUN, Position.JOB, Position.TARGET, Position.COLUMNS})
public record MirrorPosition(
    int mirror,
    String layout,
    List<Long> recent,
    String log,
    String at,
    String stamp,
    List<String> pending) {
  static final int VERSION = 1;
  private static final String FIELD = "mirror";

  /** A stored position, unless it is of another kind. */
  public static Optional<MirrorPosition> of(Position stored) {
    if (!(stored.fields().get(FIELD) instanceof Integer version)) {
      return Optional.empty();
    }
    if (version > VERSION) {
      throw new LadleException(
          "the stored position of a mirror has version %d, and this Ladle reads version %d; use a newer Ladle"
              .formatted(version, VERSION));
    }
    return Optional.of(PositionJson.as(stored, MirrorPosition.class));
  }

  /** What the next run will read, in words. */
  public String describe() {
    if (log.isEmpty()) {
      return "the rows whose keys or cursor differ from the target's";
    }
    return at.isEmpty() ? "all rows" : "the changes from %s in the log %s".formatted(at, log);
  }
}
