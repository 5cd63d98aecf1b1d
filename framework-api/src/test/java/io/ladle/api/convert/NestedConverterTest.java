package io.ladle.api.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NestedConverterTest {
  private static String convert(String from, String to, String json) {
    Scalar in = new Scalar(DataType.parse(from));
    Scalar out = new Scalar(DataType.parse(to));
    byte[] text = json.getBytes(UTF_8);
    in.form().parse(text, 0, text.length, in.cleared(), 0);
    new ValueConverter(new Column("v", DataType.parse(from)), DataType.parse(to))
        .convert(in.vector(), 0, out.cleared(), 0);
    return out.form().print(out.vector(), 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          list<float32> | list<float64> | [0.1,null,"NaN"] | [0.10000000149011612,null,"NaN"]
          list<float64> | list<float32> | [0.10000000149011612] | [0.1]
          list<json> | list<string> | ["a",{"b":1}] | ["\\"a\\"","{\\"b\\":1}"]
          list<string> | list<json> | ["{}"] | [{}]
          map<boolean,boolean> | map<int32,int32> | {"true":false} | {"1":0}
          struct<a:list<float32>,b:int32> | struct<c:date,B:string,a:list<float64>> | {"a":[0.1],"b":2} | {"c":null,"B":"2","a":[0.10000000149011612]}
          list<struct<a:float32>> | list<struct<a:float64>> | [{"a":1.5},null,{}] | [{"a":1.5},null,{"a":null}]
          """)
  void valuesWithinConvertAsColumnsDo(String from, String to, String json, String expected) {
    assertThat(convert(from, to, json)).isEqualTo(expected);
  }

  @Test
  void oneThatDoesNotFitIsRefused() {
    assertThatThrownBy(() -> convert("list<float64>", "list<int32>", "[1,1.5]"))
        .isInstanceOf(ValueException.class)
        .hasMessageContaining("1.5");
  }
}
