package io.ladle.dialect.postgres.internal;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which committed transactions a snapshot sees. The log has only the low 32 bits of their ids,
 * which compare around a circle.
 *
 * @param next the first id that had not ended when it was taken
 * @param running the lower ones that were open
 */
record Visibility(int next, Set<Integer> running) {

  /** Reads the text of {@code txid_current_snapshot()}. */
  static Visibility parse(String snapshot) {
    List<Integer> ids =
        Pattern.compile("[:,]")
            .splitAsStream(snapshot)
            .map(id -> (int) Long.parseLong(id))
            .toList();
    return new Visibility(ids.get(1), Set.copyOf(ids.subList(2, ids.size())));
  }

  boolean sees(int transaction) {
    return transaction - next < 0 && !running.contains(transaction);
  }
}
