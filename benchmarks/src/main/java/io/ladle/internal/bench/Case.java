package io.ladle.internal.bench;

import io.ladle.internal.bench.peer.Trial;
import io.ladle.internal.bench.result.Goal;
import java.util.List;
import java.util.Set;

/**
 * Runs that are compared with each other.
 *
 * @param warmUp a tiny job of the same kind, from which Ladle makes its class data archive
 * @param entries the first is the baseline
 */
record Case(String id, String title, Trial.Setup warmUp, List<Entry> entries, List<Goal> targets) {

  /**
   * One peer's way of doing the case.
   *
   * @param peer its name on the command line and in targets
   */
  record Entry(String peer, String label, Trial.Setup setup) {}

  /** The case with only those peers; with all of them if none is named. */
  Case only(Set<String> peers) {
    List<Entry> chosen =
        entries.stream().filter(entry -> peers.isEmpty() || peers.contains(entry.peer())).toList();
    return new Case(id, title, warmUp, chosen, targets);
  }
}
