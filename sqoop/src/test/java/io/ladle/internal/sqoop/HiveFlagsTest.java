package io.ladle.internal.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveFlagsTest {
  private static Arguments line(String flags) {
    return Arguments.parse("import", List.of(flags.split(" ", -1)));
  }

  @ParameterizedTest
  @CsvSource({
    "--table Order-Lines, Order_Lines",
    "--table HR.EMP --hive-database ods, ods.EMP",
    "--table a --hive-table ods.b, ods.b",
    "--table a --hcatalog-table b --hcatalog-database ods, ods.b"
  })
  void theTableIsNamedAsInSqoop(String flags, String table) {
    assertThat(HiveFlags.connector(line(flags))).containsEntry("table", table);
  }

  @Test
  void aMappedTypeMayHoldCommas() {
    assertThat(
            HiveFlags.mappedTypes(
                line("--map-column-hive a=DECIMAL(9,2),b=DECIMAL(1%2C%201),c=map<string,int>"),
                Schema.of()))
        .isEqualTo(Map.of("a", "DECIMAL(9,2)", "b", "DECIMAL(1, 1)", "c", "map<string,int>"));
  }

  @Test
  void flagsThatNeedAnotherAreNamed() {
    assertThat(HiveFlags.idle(line("--hive-overwrite --hive-drop-import-delims")))
        .containsExactly("--hive-overwrite");
    assertThat(HiveFlags.idle(line("--hive-overwrite --hive-import"))).isEmpty();
  }

  @Test
  void aStanzaGivesKeysOrIsRefused() {
    assertThat(
            StorageStanza.keys(
                "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' STORED AS TEXTFILE LOCATION '/Data/t'"))
        .isEqualTo(Map.of("format", "text", "delimiter", "\t", "path", "/Data/t"));
    for (String stanza :
        List.of(
            "stored as rcfile",
            "clustered by (a) into 2 buckets stored as orc",
            "stored as orc tblproperties ('transactional'='true')")) {
      assertThatThrownBy(() -> StorageStanza.keys(stanza))
          .hasMessageContaining("make the table in Hive first");
    }
  }
}
