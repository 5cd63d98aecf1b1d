package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Spark;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The harness hands on what Spark answers, so that other tests may trust it. */
@Tag("heavy")
class SparkTest {
  @Test
  void givesRowsAndErrors() {
    for (Spark spark : List.of(Spark.v3(), Spark.v4())) {
      assertThat(spark.rows("SELECT id, NULL, 'é\n😀', X'00ff', array(1.50, NULL) FROM range(1)"))
          .containsExactly(Arrays.asList("0", null, "é\n😀", "00FF", "[1.50,null]"));
      assertThat(spark.error("SELECT * FROM absent")).contains("TABLE_OR_VIEW_NOT_FOUND");
    }
  }

  @Test
  void keepsSessionsApart() {
    String query = "SELECT current_timezone()";
    assertThat(Spark.v4().run("SET TIME ZONE 'Asia/Tokyo'").value(query)).isEqualTo("Asia/Tokyo");
    assertThat(Spark.v4().value(query)).isEqualTo("UTC");
  }
}
