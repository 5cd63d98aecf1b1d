package io.ladle.internal.bench.result;

import java.util.List;
import java.util.Optional;

/**
 * What was measured in one case. The first series is the one that the others are set against.
 *
 * @param conditions the commit and the machine
 */
public record Result(String title, String conditions, List<Series> series) {

  /** Of the stored form. */
  public static final int VERSION = 1;

  public boolean anyFailed() {
    return series.stream().anyMatch(Series::failed);
  }

  Optional<Series> of(String peer) {
    return series.stream().filter(one -> one.peer().equals(peer)).findFirst();
  }

  Optional<Series> baseline() {
    return series.stream().filter(one -> !one.failed()).findFirst();
  }
}
