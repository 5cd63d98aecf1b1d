package io.ladle.internal.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "INTEGER; int32",
        "DECIMAL; decimal(10,0)",
        "decimal(9, 2); decimal(9,2)",
        "VARCHAR(20); string(20)",
        "timestamp; timestamp(6)",
        "struct<int:bigint,decimal:array<double>>; struct<int:int64,decimal:list<float64>>"
      })
  void aTypeOfHiveIsReadInAnySpelling(String hive, String ladle) {
    assertThat(HiveTypes.parse(hive)).contains(DataType.parse(ladle));
  }

  @Test
  void aChosenTypeSettlesOnlyANewColumn() {
    Column stored = new Column("total", DataType.decimal(9, 2));

    assertThat(HiveTypes.settled(List.of(stored), Map.of("TOTAL", "string", "ID", "STRING")))
        .containsExactly(stored, new Column("ID", DataType.STRING));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uuid",
        "int64",
        "uniontype<int,string>",
        "timestamp with local time zone",
        "decimal(39,0)",
        ""
      })
  void otherWordsAreNoTypes(String hive) {
    assertThat(HiveTypes.parse(hive)).isEmpty();
  }
}
