package io.ladle.internal.bench.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

final class GoalTest {

  @Test
  void takesTheMedianOfEachRoundsRatio() {
    // The medians' ratio would be 2.
    Result result = result(timed("a", 1, 4, 9), timed("c", 1, 2, 9));
    assertThat(verdict(Goal.timeAtMost("a", 1.4, "c"), result)).isEqualTo("1.00x met");
  }

  @Test
  void comparesOnlyTheRoundsThatBothRan() {
    Result result = result(timed("a", 2, 1, 1), timed("once", 6));
    assertThat(verdict(Goal.ahead("a", "once"), result)).isEqualTo("3.00x met");
    assertThat(verdict(Goal.timeAtMost("a", 1, "once"), result)).isEqualTo("0.33x met");
  }

  @Test
  void holdsEachBoundInItsOwnDirection() {
    Result result = result(timed("quick", 2), timed("slow", 5));
    assertThat(verdict(Goal.timeAtMost("slow", 2.4, "quick"), result))
        .isEqualTo("2.50x **missed**");
    assertThat(verdict(Goal.ahead("quick", "slow"), result)).isEqualTo("2.50x met");
    assertThat(verdict(Goal.ahead("slow", "quick"), result)).isEqualTo("0.40x **missed**");
  }

  @Test
  void judgesMemoryByTheWorstRun() {
    Sample small = new Sample(1, 1, 1, 100_000_000, 0);
    Sample large = new Sample(1, 1, 1, 401_000_000, 0);
    Result result = result(new Series("a", "a", List.of(small, large, small), null));
    assertThat(verdict(Goal.memoryUnder("a", 400), result)).isEqualTo("401 MB **missed**");
  }

  @Test
  void takesTheOverheadOutOfAShare() {
    Result result = result(timed("run", 10), timed("plan", 1.5), timed("start", 1));
    assertThat(verdict(Goal.shareUnder("plan", "start", 0.1, "run"), result))
        .isEqualTo("0.050x met");
  }

  @Test
  void isNeverMetWhenARunFailed() {
    Result result = result(timed("good", 1), new Series("bad", "bad", List.of(), "exit status 1"));
    assertThat(verdict(Goal.memoryUnder("bad", 1), result)).isEqualTo("a run failed **missed**");
    assertThat(verdict(Goal.ahead("good", "bad"), result)).isEqualTo("a run failed unknown");
    assertThat(Tables.of(result, List.of())).contains("bad failed: exit status 1");
  }

  @Test
  void isLeftOutWhenAPeerDidNotRun() {
    assertThat(Goal.ahead("a", "absent").judge(result(timed("a", 1)))).isEmpty();
  }

  private static String verdict(Goal target, Result result) {
    Goal.Verdict verdict = target.judge(result).orElseThrow();
    return verdict.measured() + " " + verdict.outcome();
  }

  private static Result result(Series... series) {
    return new Result("A case", "Some conditions.", List.of(series));
  }

  private static Series timed(String peer, double... seconds) {
    List<Sample> samples =
        Arrays.stream(seconds).mapToObj(time -> new Sample(time, 0, 0, 0, 0)).toList();
    return new Series(peer, peer, samples, null);
  }
}
