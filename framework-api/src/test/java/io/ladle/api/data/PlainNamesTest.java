package io.ladle.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainNamesTest {
  @Test
  void headersBecomePlain() {
    assertThat(
            PlainNames.of(
                List.of(" First Name", "E-Mail", "Price (€)", "Größe", "名前", "2024", "%", "_id")))
        .containsExactly(
            "first_name", "e_mail", "price", "grosse", "名前", "c_2024", "unnamed", "_id");
    assertThat(PlainNames.of(List.of("A", "a", "a_2"))).containsExactly("a_3", "a", "a_2");
  }

  @Test
  void theSameHeadersInAnyOrderFindTheirColumnsAgain() {
    Random random = new Random(7);
    List<String> pieces = List.of("a", "A", " ", "_", "2", "é", "%", "名".repeat(12));
    for (int round = 0; round < 300; round++) {
      List<String> headers = new ArrayList<>();
      while (headers.size() < 6) {
        StringBuilder header = new StringBuilder();
        random.ints(random.nextInt(4), 0, pieces.size()).forEach(i -> header.append(pieces.get(i)));
        if (!headers.contains(header.toString())) {
          headers.add(header.toString());
        }
      }
      List<String> columns = PlainNames.of(headers);
      assertThat(columns).doesNotHaveDuplicates().allMatch(c -> c.getBytes(UTF_8).length <= 63);
      List<String> shuffled = new ArrayList<>(headers);
      Collections.shuffle(shuffled, random);
      Map<String, String> matched = ColumnNames.match(shuffled, columns);
      assertThat(headers.stream().map(matched::get)).as("%s", headers).isEqualTo(columns);
    }
  }

  @Test
  void aColumnOfTheVeryNameIsNotPassedOver() {
    assertThat(ColumnNames.match(List.of("a b", "X"), List.of("a_b", "a b", "x")))
        .isEqualTo(Map.of("a b", "a b", "X", "x"));
  }
}
