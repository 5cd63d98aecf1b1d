package io.ladle.internal.bench.result;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One peer's runs in one case.
 *
 * @param samples one for each round that it ran in, from the first
 * @param failure why a run did not count; if so, none of the samples does
 */
public record Series(String peer, String label, List<Sample> samples, @Nullable String failure) {

  boolean failed() {
    return failure != null;
  }

  double median(ToDoubleFunction<Sample> measure) {
    return Quantiles.median().compute(samples.stream().mapToDouble(measure).toArray());
  }

  double min(ToDoubleFunction<Sample> measure) {
    return samples.stream().mapToDouble(measure).min().orElseThrow();
  }

  double max(ToDoubleFunction<Sample> measure) {
    return samples.stream().mapToDouble(measure).max().orElseThrow();
  }

  /** The median of the ratios in each round that both ran, so that a drift in speed cancels out. */
  double over(Series other, ToDoubleFunction<Sample> measure) {
    return Quantiles.median()
        .compute(
            IntStream.range(0, Math.min(samples.size(), other.samples.size()))
                .mapToDouble(
                    round ->
                        measure.applyAsDouble(samples.get(round))
                            / measure.applyAsDouble(other.samples.get(round)))
                .toArray());
  }
}
