package io.ladle.internal.jdbc.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.position.Position;
import io.ladle.internal.jdbc.PositionJson;
import java.io.IOException;
import org.junit.jupiter.api.Test;

final class MirrorPositionTest {
  /** As version 1 stored it. It is never written anew. */
  private static final String SAMPLE =
      """
      {"mirror":1,"layout":"5d1c0e6f8a3b7c21","recent":[1735689600000000,20089],"log":"ladle_0f3a9c2d7e41b586",
       "at":"0/1A2B3C8","stamp":"6f1ed002-ab55-359a-8c01-4ebf0951522d","pending":["731"],
       "run":"my3iidku52jlxbs1","job":"shop","target":"9b74c9897bac770f"}""";

  @Test
  void version1Opens() throws IOException {
    MirrorPosition position = MirrorPosition.of(PositionJson.read(SAMPLE)).orElseThrow();

    assertThat(position.describe())
        .isEqualTo("the changes from 0/1A2B3C8 in the log ladle_0f3a9c2d7e41b586");
    assertThat(position.recent()).containsExactly(1735689600000000L, 20089L);
    assertThat(position.pending()).containsExactly("731");
  }

  @Test
  void aLaterVersionIsRefusedByName() throws IOException {
    Position later = PositionJson.read(SAMPLE.replace("\"mirror\":1", "\"mirror\":2"));

    assertThatThrownBy(() -> MirrorPosition.of(later)).hasMessageContaining("version 2");
  }
}
