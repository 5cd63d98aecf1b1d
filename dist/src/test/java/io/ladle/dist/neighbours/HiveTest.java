package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Hive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shows that the Hive which judges other tests works. */
@Tag("heavy")
final class HiveTest {
  @Test
  void readsWhatItWrote() {
    Hive hive = Hive.shared();
    String table = hive.newDatabase() + ".t";
    hive.run(
        "CREATE EXTERNAL TABLE " + table + " (n INT) STORED AS PARQUET",
        "INSERT INTO " + table + " VALUES (9), (100)");
    assertThat(hive.column("SELECT max(n) FROM " + table)).containsExactly("100");
  }
}
