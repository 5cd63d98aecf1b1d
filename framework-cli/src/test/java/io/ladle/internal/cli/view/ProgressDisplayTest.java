package io.ladle.internal.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.job.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {

  private final StringWriter err = new StringWriter();
  private final AtomicLong clock = new AtomicLong();

  private void play(boolean interactive) {
    Terminal terminal =
        new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), interactive);
    try (ProgressDisplay display = new ProgressDisplay(terminal, clock::get)) {
      for (int second = 1; second <= 15; second++) {
        clock.set(TimeUnit.SECONDS.toNanos(second));
        display.accept(new Progress(second * 1000L, 12_000, second == 15));
      }
    }
  }

  @Test
  void aTerminalGetsOneBarWithRowsRateAndTimeLeft() {
    play(true);

    assertThat(err.toString())
        .contains("[#####---------------] 25% 3,000 rows, 1,000/s, 9.0 s left")
        .contains("99% 14,000 rows, 1,000/s\r", "100% 15,000 rows, publishing")
        .doesNotContain("\n");
  }

  @Test
  void aLogGetsAFewPlainLines() {
    play(false);

    assertThat(err.toString().lines())
        .containsExactly("2,000 rows, 1,000/s, 10.0 s left", "12,000 rows, 1,000/s");
  }
}
