package io.ladle.internal.format.delimited;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.file.FileJobs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {

  private static final String TYPED =
      "f.csv, `columns`: [`id`, `unit_price`, `day`], `types`: {`id`: `int32`, `unit_price`: `decimal(8,2)`, `day`: `date`}";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          \uFEFFid,unit_price,day~1,1234.5,2024-02-01        @
          ~id,unit_price,day~~1,1234.5,2024-02-01~ ~~        @
          ID , Unit Price,Day~1,1234.5,2024-02-01            @
          day,id,unit_price~2024-02-01,1,1234.5              @
          id;unit_price;day~1;1234.5;2024-02-01              @
          sep=|~id|unit_price|day~1|1234.5|2024-02-01        @
          id, unit_price, day~1, "1234.5", 2024-02-01        @
          id,unit_price,day,,~1,1234.5,2024-02-01,,          @
          id,unit_price,day~1,1234.5,2024-02-01~,,           @ , `emptyRows`: `skip`
          Sales "24~id,unit_price,day~1,1234.5,2024-02-01    @ , `skipLines`: 1
          1,1234.5,2024-02-01                                @ , `header`: false
          id,unit_price,day~1,1234.5,1/2/2024                @ , `dateFormat`: `d/M/yyyy`
          id;unit_price;day~1;1.234,5;2024-02-01             @ , `decimalSeparator`: `,`, `thousandsSeparator`: `.`
          """)
  void aFileAsPeopleSaveItGivesTheCleanResult(String text, String keys) throws IOException {
    for (String end : List.of("\n", "\r\n", "\r")) {
      jobs.save("f.csv", text.replace("~", end));
      assertThat(jobs.rows(TYPED + Objects.toString(keys, "")))
          .containsExactly("1|1234.50|2024-02-01");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          id;unit_price;day~1;1.250;2024-02-01    @ line 2, column "unit_price": "1.250" @ decimalSeparator
          id,unit_price,day~1,12.5,01/02/2024     @ line 2, column "day": "01/02/2024"  @ dateFormat
          id,unit_price,day~1,NULL,2024-02-01     @ line 2, column "unit_price"         @ set "null"
          id,unit_price,day~1,1.005,2024-02-01    @ line 2, column "unit_price"         @ "1.005"
          id,unit_price,day~1,12.5                @ line 2                              @ has 2 fields, not 3
          id,unit_price,day~"1"x,12.5,2024-02-01  @ line 2, column "id"                 @ closing quote
          id,unit_price,day~1,2,~1,"12.5,~1,2,    @ line 3                              @ never closed
          id,id,unit_price,day~1,1,2,2024-02-01   @ f.csv                               @ two names
          """)
  void whatIsAmbiguousOrWrongIsNamedWithItsPlaceAndRemedy(String text, String place, String remedy)
      throws IOException {
    jobs.save("f.csv", text.replace('~', '\n'));

    assertThatThrownBy(() -> jobs.rows(TYPED)).hasMessageContainingAll(place, remedy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE"})
  void anotherEncodingIsAnErrorUntilItIsSet(String encoding) throws IOException {
    jobs.save("f.csv", "id,name\n1,Zoë\n".getBytes(Charset.forName(encoding)));

    assertThatThrownBy(() -> jobs.rows("f.csv")).hasMessageContaining("set \"encoding\"");
    assertThat(jobs.rows("f.csv, `encoding`: `" + encoding + "`")).containsExactly("1|Zoë");
    assertThatThrownBy(() -> jobs.rows("f.csv, `encoding`: `US-ASCII`"))
        .hasMessageContaining("not US-ASCII");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void nullTheEmptyStringAndWordsForNullStayDistinctInOneColumn(String format) throws IOException {
    String text = "v\n\n\"\"\nnull\nNULL\n\\N\n \n\n";
    jobs.save("f.csv", text);

    jobs.run("f.csv", "between, `format`: `" + format + "`", "`tasks`: 3");
    jobs.run("between", "out, `format`: `csv`, `fileNames`: `hadoop`");

    assertThat(Files.readString(folder.resolve("out/part-m-00000.csv"))).isEqualTo(text);
  }

  @Test
  void quotedLinesThatLookLikeRecordsSurviveSplitsOfOneKilobyte() throws IOException {
    jobs.save(
        "f.csv",
        "id,v\n"
            + IntStream.range(0, 10_000)
                .mapToObj(i -> i + ",\"\n7,x\n\"\n")
                .collect(Collectors.joining()));

    assertThat(jobs.rows("f.csv", "`tasks`: 130"))
        .isEqualTo(IntStream.range(0, 10_000).mapToObj(i -> i + "|\n7,x\n").toList());
  }

  @Test
  void aTitleNeverPassesForTheHeaderOfOneColumn() throws IOException {
    jobs.save("f.csv", "Sales\nid;v\na;b\n");

    assertThatThrownBy(() -> jobs.rows("f.csv")).hasMessageContaining("skipLines");
    assertThat(jobs.rows("f.csv, `delimiter`: `,`")).containsExactly("id;v", "a;b");
  }

  @Test
  void anUnmatchedQuoteIsAnErrorIfTheJobNamesTheQuote() throws IOException {
    jobs.save("f.tsv", "a\tb\n1\tx\n2\t\"y\n" + "3\tz\n".repeat(98));

    assertThatThrownBy(() -> jobs.run("f.tsv, `quote`: `\\``", "out", "`tasks`: 4"))
        .hasMessageContaining("f.tsv, line 3: field 2 opens a quote");
    assertThat(jobs.rows("f.tsv, `quote`: ``")).hasSize(100).contains("2|\"y");
  }

  @ParameterizedTest
  @CsvSource({"'\"', is not closed within the limit", "x, is longer than the limit"})
  void anEndlessRecordStopsAtTheLimit(String start, String message) throws IOException {
    jobs.save("f.csv", "a,b\n1," + start + "y".repeat(3 << 20));

    assertThatThrownBy(() -> jobs.rows("f.csv, `maxValueSize`: `1MB`"))
        .hasMessageContainingAll("line 2", message, "1048576 bytes", "maxValueSize");
  }

  @Test
  void aValueThatNeedsQuotesIsRefusedWhenThereAreNone() throws IOException {
    jobs.save("f.csv", "a,b\n1,\"x,y\"\n");

    assertThatThrownBy(() -> jobs.run("f.csv", "out, `format`: `csv`, `quote`: ``"))
        .hasMessageContaining("column \"b\": a value holds the delimiter");
  }
}
