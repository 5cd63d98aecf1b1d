package io.ladle.internal.jdbc.split;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class MilestonesTest {

  private static List<Histogram.Bucket> buckets(int tasks, long rows, LongFunction<String> value) {
    Milestones milestones = new Milestones(tasks, 1);
    while (milestones.next() < rows) {
      milestones.add(new SortKey.Point(List.of(value.apply(milestones.next()))));
    }
    return milestones.buckets(rows);
  }

  @ParameterizedTest
  @ValueSource(longs = {4, 511, 512, 513, 100_003, 5_000_000_000L})
  void fewPointsGiveEvenSharesOfAnyNumberOfRows(long rows) {
    List<Histogram.Bucket> buckets = buckets(4, rows, Long::toString);

    assertThat(buckets).hasSizeLessThan(512);
    long row = 0;
    for (Histogram.Bucket bucket : buckets) {
      assertThat(bucket.start().literals()).containsExactly(Long.toString(row));
      row += (long) bucket.weight();
    }
    assertThat(row).isEqualTo(rows);
    assertThat(new Histogram(buckets, rows, "").shares(4).skew(4)).isLessThan(1 + 1.0 / 32);
  }

  @Test
  void equalPointsMakeOneBucket() {
    assertThat(buckets(2, 10, row -> row < 7 ? "1" : "2"))
        .extracting(Histogram.Bucket::weight)
        .containsExactly(7.0, 3.0);
  }

  @Test
  void longKeysAreKeptInSmallerNumbers() {
    String padding = "x".repeat(1 << 20);

    assertThat(buckets(2, 1000, row -> row + padding)).hasSizeBetween(2, 8);
  }
}
