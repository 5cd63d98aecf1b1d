package io.ladle.internal.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveDatesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PARQUET; date; 9999-12-31; 0
          PARQUET; date; -infinity; 1
          PARQUET; instant; infinity; 1
          PARQUET; timestamp(9); infinity; 0
          ORC; timestamp(9); infinity; 1
          PARQUET; list<date>; ["0001-01-01",null]; 0
          PARQUET; list<date>; [null,"infinity"]; 1
          TEXT; list<date>; ["infinity"]; 0
          PARQUET; map<date,int32>; {"2024-01-01":1,"infinity":2}; 1
          AVRO; map<date,date>; {"infinity":"2024-01-01"}; 0
          PARQUET; struct<date:string,b:list<date>>; {"date":"infinity","b":[]}; 0
          PARQUET; list<struct<a:int32,b:timestamp>>; [{"a":1,"b":null},{"a":2,"b":"infinity"}]; 1
          """)
  void aDateThatHiveLacksIsFoundAtAnyDepth(Storage storage, String type, String value, int count)
      throws IOException {
    Schema schema = Schema.of(new Column("c", DataType.parse(type)));
    Batch batch = new Batch(schema);
    TextForm.of(schema.column(0).type()).parse(value, batch.vector(0), 0);
    batch.vector(0).setNull(1);
    batch.setSize(2);
    List<Integer> found = new ArrayList<>();

    new HiveDates(schema, storage, column -> HiveTypes.of(column.type(), storage))
        .findOutOfRange(batch, (row, column) -> found.add(row));

    assertThat(found).hasSize(count).doesNotContain(1);
  }
}
