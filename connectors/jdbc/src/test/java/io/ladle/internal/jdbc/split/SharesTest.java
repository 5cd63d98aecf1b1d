package io.ladle.internal.jdbc.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class SharesTest {

  @Test
  void runsAreAsManyAsTheWeightsAllowAndNoneIsEmptyOrOverfull() {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      int runs = 1 + random.nextInt(12);
      double[] weights = new double[1 + random.nextInt(80)];
      Arrays.setAll(
          weights, i -> random.nextInt(4) == 0 ? 0 : 1 + random.nextInt(1 << random.nextInt(10)));
      weights[random.nextInt(weights.length)]++;
      double total = Arrays.stream(weights).sum();
      double heaviest = Arrays.stream(weights).max().orElseThrow();
      long weighty = Arrays.stream(weights).filter(weight -> weight > 0).count();

      Shares shares = Shares.of(weights, runs);

      assertThat(shares.starts())
          .as("seed %d", seed)
          .startsWith(0)
          .isSorted()
          .hasSize((int) Math.min(runs, weighty));
      for (int run = 0; run < shares.size(); run++) {
        int end = run + 1 < shares.size() ? shares.starts().get(run + 1) : weights.length;
        double weight = Arrays.stream(weights, shares.starts().get(run), end).sum();
        assertThat(weight)
            .as("seed %d, run %d", seed, run)
            .isPositive()
            .isCloseTo(shares.fractions().get(run) * total, within(1e-6))
            .isLessThanOrEqualTo(total / runs + 2 * heaviest);
      }
    }
  }

  @Test
  void theRunsAfterAHeavyItemShareTheRest() {
    Shares shares = Shares.of(new double[] {94, 1, 1, 1, 1, 1, 1}, 4);

    assertThat(shares.starts()).containsExactly(0, 1, 3, 5);
    assertThat(shares.rows(1, 1000)).isEqualTo(20);
    assertThat(shares.rows(1, -1)).isEqualTo(-1);
  }

  @Test
  void noWeightMakesOneRun() {
    assertThat(Shares.of(new double[] {0, 0}, 4).starts()).containsExactly(0);
    assertThat(Shares.of(new double[0], 4).starts()).containsExactly(0);
  }
}
