package io.ladle.internal.position;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What passes between the engine and the source about one table's position, while it plans. */
public final class Tracker {
  /** The planning context of a job that is incremental. */
  public interface Carrier {
    Tracker tracker();
  }

  /** Finds a stored position by its name. */
  @FunctionalInterface
  public interface Lookup {
    Optional<Position> find(String name) throws IOException;
  }

  private final Lookup lookup;
  private final String job;
  private final Optional<Replacing> replacing;
  private String name = "";
  private String expected = "";
  private @Nullable Position next;

  /** A tracker for a job, whose sink may replace rows. */
  public Tracker(Lookup lookup, String job, Optional<Replacing> replacing) {
    this.lookup = lookup;
    this.job = job;
    this.replacing = replacing;
  }

  /** The tracker of a planning that has no position. */
  public static Tracker none() {
    return new Tracker(name -> Optional.empty(), "", Optional.empty());
  }

  /** Whether a source's keys ask for an incremental job. */
  public static boolean isIncremental(Options source) {
    return source.asMap().containsKey("incremental");
  }

  public static Tracker of(PlanContext context) {
    return ((Carrier) context).tracker();
  }

  public String job() {
    return job;
  }

  public Optional<Replacing> replacing() {
    return replacing;
  }

  /** The position to start from, which is none for a first run. */
  public Optional<Position> start(String positionName) throws IOException {
    name = positionName;
    Optional<Position> stored = lookup.find(name).map(Position::checked);
    expected = stored.map(Position::run).orElse("");
    return stored;
  }

  /** Says where the planned run ends. */
  public void end(Position position) {
    next = position;
  }

  /** The change that the planned run makes, if the source is incremental. */
  public Optional<Move> move() {
    return next == null ? Optional.empty() : Optional.of(new Move(name, expected, next));
  }
}
