package io.ladle.internal.iceberg.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class KeyJoinTest {
  /** With a budget for all the keys, for a part of them, and for a few. */
  @ParameterizedTest
  @ValueSource(longs = {1 << 20, 30_000, 500})
  void findsWhatAMapWould(long budget) throws IOException {
    Random random = new Random(budget);
    List<String> run = random.ints(3000, 0, 4000).mapToObj(n -> "k".repeat(n % 7) + n).toList();
    List<String> stored = random.ints(3000, 0, 4000).mapToObj(n -> "k".repeat(n % 7) + n).toList();
    Map<String, Long> last = new HashMap<>();
    Set<Long> earlier = new HashSet<>();
    for (int place = 0; place < run.size(); place++) {
      Optional.ofNullable(last.put(run.get(place), (long) place)).ifPresent(earlier::add);
    }
    List<Long> superseded = new ArrayList<>();
    Map<Long, Long> matched = new TreeMap<>();

    KeyJoin.join(
        side(run),
        side(stored),
        100_000,
        budget,
        new KeyJoin.Matches() {
          @Override
          public void superseded(long place) {
            superseded.add(place);
          }

          @Override
          public void stored(long place, long inRun) {
            matched.put(place, inRun);
          }
        });

    assertThat(superseded.stream().sorted().toList()).isEqualTo(earlier.stream().sorted().toList());
    assertThat(List.copyOf(matched.values()))
        .isEqualTo(stored.stream().map(key -> last.getOrDefault(key, KeyIndex.NONE)).toList());
  }

  private static KeyJoin.Side side(List<String> keys) {
    return visitor -> {
      for (int place = 0; place < keys.size(); place++) {
        byte[] key = (" " + keys.get(place)).getBytes(UTF_8);
        visitor.visit(key, 1, key.length - 1, place);
      }
    };
  }
}
