package io.ladle.api.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.DataType.Member;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NestedTypeTest {
  @Test
  void printsWhatItParses() {
    DataType type =
        DataType.struct(
            List.of(
                new Member("Tags", DataType.list(DataType.string(5))),
                new Member("a `b`:<,", DataType.map(DataType.decimal(5, 2), DataType.time(3)))));

    assertThat(type)
        .hasToString("struct<Tags:list<string(5)>,`a ``b``:<,`:map<decimal(5,2),time(3)>>");
    assertThat(DataType.parse(type.toString())).isEqualTo(type);
    assertThat(DataType.parse(" MAP < Int32 , list<decimal(5, 2) > > "))
        .isEqualTo(DataType.map(DataType.INT32, DataType.list(DataType.decimal(5, 2))));
    assertThat(DataType.parse("struct<a:date>")).isNotEqualTo(DataType.parse("struct<A:date>"));
  }

  @Test
  void refusesWhatIsNoType() {
    String all =
        "list list<> list<int> list<date list<date>> list<date,date> map<date> struct<date>"
            + " struct<a:date,a:date> map<list<date>,date> "
            + "list<".repeat(10_000);
    for (String text : all.split(" ", -1)) {
      assertThatIllegalArgumentException().as(text).isThrownBy(() -> DataType.parse(text));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> new DataType(DataType.Kind.LIST, 0, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          list<int32> | [ 1,"2" , null ] | [1,2,null]
          list<list<boolean>> | [[],["t",false],null] | [[],[true,false],null]
          list<float64> | [1.50,"nan",1e30] | [1.5,"NaN",1e+30]
          list<decimal(5,2)> | [1.5] | [1.50]
          list<string> | ["\\u00e9\\/\\ud83d\\ude00\\u001f\\n\\"",1] | ["é/😀\\u001F\\n\\"","1"]
          list<json> | [{"a":["]"]},"x",1] | [{"a":["]"]},"x",1]
          map<date,binary> | {"2024/2/29":"0xFF"} | {"2024-02-29":"\\\\xff"}
          struct<a:int8,b:list<time>,c:uuid> | {"B":["9:30"],"a":1} | {"a":1,"b":["09:30:00"],"c":null}
          """)
  void givesAValueOneSpelling(String type, String given, String held) {
    assertThat(parsed(type, given)).isEqualTo(held);
    assertThat(parsed(type, held)).isEqualTo(held);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          list<int8> | [300] | 300
          list<int8> | {1,2} | is not JSON
          list<int8> | null | is not a list<int8>
          list<list<int8>> | [1] | "1" is not a list<int8>
          list<string> | ["\\ud83d"] | half of a surrogate pair
          list<string> | [["a"]] | is not a string
          struct<a:int8> | {"b":1} | which struct<a:int8> lacks
          struct<a:int8> | {"a":1,"A":2} | twice
          """)
  void refusesWhatTheTypeCannotHold(String type, String given, String fault) {
    assertThatThrownBy(() -> parsed(type, given))
        .isInstanceOf(ValueException.class)
        .hasMessageContaining(fault);
  }

  private static String parsed(String type, String text) {
    Scalar value = new Scalar(DataType.parse(type));
    value.form().parse(text, value.cleared(), 0);
    return value.form().print(value.vector(), 0);
  }
}
