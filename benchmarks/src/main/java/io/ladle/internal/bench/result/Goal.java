package io.ladle.internal.bench.result;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.ToDoubleFunction;

/** A figure that Ladle is meant to reach. */
public final class Goal {

  private final String goal;
  private final List<String> peers;
  private final ToDoubleFunction<List<Series>> figure;
  private final String format;
  private final DoublePredicate met;

  /** How a result stands to a target. */
  record Verdict(String goal, String measured, String outcome) {}

  /** The goal names the peers' labels by position, as %s. The first peer is the one judged. */
  private Goal(
      String goal,
      List<String> peers,
      ToDoubleFunction<List<Series>> figure,
      String format,
      DoublePredicate met) {
    this.goal = goal;
    this.peers = peers;
    this.figure = figure;
    this.format = format;
    this.met = met;
  }

  public static Goal timeAtMost(String peer, double factor, String other) {
    return ratioAtMost("time", Sample::seconds, peer, factor, other);
  }

  public static Goal memoryAtMost(String peer, double factor, String other) {
    return ratioAtMost("memory", Sample::peakBytes, peer, factor, other);
  }

  public static Goal ahead(String peer, String other) {
    return new Goal(
        "%s: faster than %s",
        List.of(peer, other),
        pair -> pair.get(1).over(pair.get(0), Sample::seconds),
        "%.2fx",
        ratio -> ratio > 1);
  }

  /** Holds for the worst run. */
  public static Goal memoryUnder(String peer, int megabytes) {
    return new Goal(
        "%s: peak memory under " + megabytes + " MB",
        List.of(peer),
        one -> one.get(0).max(Sample::peakBytes) / 1e6,
        "%.0f MB",
        peak -> peak < megabytes);
  }

  /** The time of {@code peer} less that of {@code overhead}, as a share of the whole. */
  public static Goal shareUnder(String peer, String overhead, double share, String whole) {
    return new Goal(
        "%s, less %s: under " + share + "x the time of %s",
        List.of(peer, overhead, whole),
        all ->
            all.get(0).over(all.get(2), Sample::seconds)
                - all.get(1).over(all.get(2), Sample::seconds),
        "%.3fx",
        measured -> measured < share);
  }

  private static Goal ratioAtMost(
      String what, ToDoubleFunction<Sample> measure, String peer, double factor, String other) {
    return new Goal(
        "%s: at most " + factor + "x the " + what + " of %s",
        List.of(peer, other),
        pair -> pair.get(0).over(pair.get(1), measure),
        "%.2fx",
        ratio -> ratio <= factor);
  }

  /** The peers that must run for it to be judged. */
  public List<String> peers() {
    return peers;
  }

  /** Empty if one of its peers was left out of the run. */
  Optional<Verdict> judge(Result result) {
    List<Series> series = peers.stream().flatMap(peer -> result.of(peer).stream()).toList();
    if (series.size() < peers.size()) {
      return Optional.empty();
    }
    String text = goal.formatted(series.stream().map(Series::label).toArray());
    if (series.stream().anyMatch(Series::failed)) {
      String outcome = series.get(0).failed() ? "**missed**" : "unknown";
      return Optional.of(new Verdict(text, "a run failed", outcome));
    }
    double measured = figure.applyAsDouble(series);
    return Optional.of(
        new Verdict(
            text,
            String.format(Locale.ROOT, format, measured),
            met.test(measured) ? "met" : "**missed**"));
  }
}
