package io.ladle.internal.format.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.file.FileJobs;
import java.io.IOException;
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

/** Files as people save them, with given types and with inferred ones, however they are cut. */
class SavedFilesTest {
  private static final String TYPED =
      ", `types`: {`name`: `string`, `n`: `int64`, `price`: `decimal(18,2)`, `day`: `date`}";
  private static final String INFER = ", `types`: `infer`";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  private void save(String name, String text) throws IOException {
    jobs.save(name, text.replace('~', '\n').replace('`', '"').replace("'''", "```"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '^',
      textBlock =
          """
          csv  @ name,n,price,day~a,1000,1234.5,1 Feb 2024~b,2,-3,`March 14th, 2024` @
          csv  @ name,n,price,day~a,1000,1234.5,01/02/2024~b,2,-3,14/03/2024 @
          csv  @ name,n,price,day~a,1000,1234.5,2/1/2024~b,2,-3,3/14/2024 @
          csv  @ name,n,price,day~a,`1,000`,`1,234.50`,01-FEB-2024~b,２,(3.00),`Thu, 14 Mar 2024` @
          csv  @ name;n;price;day~a;1000;1234,50;01.02.2024~b;2;−3;14.03.2024 @
          csv  @ name;n;price;day~a;1.000;1.234,50;01.02.2024~b;2;3,00-;14.03.2024 @
          csv  @ name;n;price;day~a;1\u00a0000;1 234,5;Feb 1 2024~b;2;-3;2024-03-14 @
          csv  @ name;n;price;day~a;1'000;1'234.50;2024-02-01~b;2;-3;2024-03-14 @
          csv  @ Sales~name,n,price,day~a,1000,1234.5,2024-02-01~b,2,-3,2024-03-14 @
          csv  @ Sales, 2024;;;~;;;~name;n;price;day~a;1000;1234.5;2024-02-01~b;2;-3;2024-03-14 @
          csv  @ From:,shop~Day:,2024-03-15~name,n,price,day~a,1000,1234.5,2024-02-01~b,2,-3,2024-03-14 @
          csv  @ Who,What,,~name,n,price,day~a,1000,1234.5,2024-02-01~b,2,-3,2024-03-14 @
          csv  @ '''csv~name,n,price,day~a,1000,1234.5,2024-02-01~b,2,-3,2024-03-14~''' @
          csv  @ name,n,price,day~,kg,$,~a,1000,1234.5,2024-02-01~b,2,-3,2024-03-14~Total,1002,1231.5,~~ @ , `extraRows`: `skip`
          json @ [{`name`:`a`,`n`:1000,`price`:1234.5,`day`:`2024-02-01`},{`name`:`b`,`n`:2,`price`:-3,`day`:`2024-03-14`}] @
          json @ \uFEFF[~ {`name`:`a`,`n`:1000,~`price`:1234.5,`day`:`1.2.2024`},~{`name`:`b`,`n`:2,`price`:-3,`day`:`14.3.2024`,}~]~ @
          json @ {~`name`:`a`,`n`:1000,`price`:1234.5,`day`:`2024-02-01`~}~{~`name`:`b`,`n`:2,`price`:-3,`day`:`2024-03-14`~} @
          json @ // Sales~{`name`:`a`,`n`:1000,`price`:1234.5,`day`:`2024-02-01`}~{`name`:`b`,`n`:2,`price`:-3,`day`:`14 Mar 2024`} @
          """)
  void oneReadingGivesTheCleanResult(String extension, String text, String keys)
      throws IOException {
    save("f." + extension, text);
    String source = "f." + extension + Objects.toString(keys, "");

    List<String> clean = List.of("a|1000|1234.50|2024-02-01", "b|2|-3.00|2024-03-14");
    assertThat(jobs.rows(source + TYPED, "`tasks`: 5")).isEqualTo(clean);
    assertThat(jobs.rows(source + INFER, "`tasks`: 1")).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          name,n,price,day~a,1,2,01/02/2024                          @ line 2, column "day"   @ "d/M/yyyy" or "M/d/yyyy"
          name,n,price,day~a,1,2,13/02/2024~a,1,2,02/13/2024         @ line 3, column "day"   @ another order
          name,n,price,day~a,1,2,13/02/24                            @ line 2, column "day"   @ "dateFormat"
          name,n,price,day~a,1,2,1709251200                          @ line 2, column "day"   @ "epoch"
          name,n,price,day~a,`1,000`,2,                              @ line 2, column "n"     @ "decimalSeparator"
          name;n;price;day~a;1.000;2;                                @ line 2, column "n"     @ "decimalSeparator"
          name;n;price;day~a;1;2,5;~a;1;1.250;~a;1;2.5;              @ line 3, column "price" @ has both
          name;n;price;day~a;1;1.250;~a;1;2.5;~a;1;2,5;              @ line 4, column "price" @ another decimal mark
          name,n,price,day~a,1,`2,5`,                                @ line 2, column "price" @ "decimalSeparator"
          name,n,price,day~`a \\`b\\``,1,2,                          @ line 2                 @ "escapes" to "spark"
          name,n,price,day~`5\\``,1,2,                               @ line 2                 @ "escapes" to "spark"
          name,n,price,day~a,1,$2,~a,1,3,~a,1,4 €,                   @ line 4, column "price" @ another currency
          name,n,price,day~a,1,2%,                                   @ line 2, column "price" @ no unit
          name,n,price,day~a,1,2,~,,,~,,,~                           @ line                   @ "emptyRows"
          name,n,price,day~a,1,2,~b,3,4,~Total,4,6,                  @ line 4                 @ "extraRows"
          """)
  void twoReadingsAreAMessageThatNamesTheKey(String text, String place, String remedy)
      throws IOException {
    save("f.csv", text);

    for (int tasks : List.of(1, 6)) {
      assertThatThrownBy(() -> jobs.rows("f.csv" + TYPED, "`tasks`: " + tasks))
          .hasMessageContainingAll(place, remedy);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,Ann~2,Bo~3,Cy",
        "Ann;14.03.2024~Bo;01.02.2024~Cy;15.02.2024",
        "n/a,2000,-1.5~7,15,2~8,16,3",
        "x,1999~y,2024~z,2001",
        "0~1~2"
      })
  void aFirstRowIsNotLostAsAHeader(String text) throws IOException {
    save("f.csv", text);

    assertThatThrownBy(() -> jobs.rows("f.csv" + INFER))
        .hasMessageContainingAll("line 1", "\"header\" to false");
    assertThat(jobs.rows("f.csv, `header`: false" + INFER)).hasSize(3);
    assertThat(jobs.rows("f.csv, `header`: true" + INFER)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "land,2023,2024~DE,1950,7~FR,12,8",
        "shop,2024-01-01,2024-01-02~a,1,2~b,3,4",
        "id,10,20~1,5,6~2,7,8",
        "0,1,2~5,6,7~8,9,10",
        ",0,1~0,6,7~1,9,10",
        "name,1st try~a,3~b,4"
      })
  void figuresMayBeNames(String text) throws IOException {
    save("f.csv", text);

    assertThat(jobs.rows("f.csv" + INFER)).hasSize(2);
  }

  @Test
  void anotherColumnsCommaDoesNotMakeThousandsOfCoordinates() throws IOException {
    save("f.csv", "lat;price~48.137;12,50~52.520;3,10");
    String typed = "f.csv, `types`: {`price`: `decimal(9,2)`, `lat`: `%s`}";

    for (String source : List.of("f.csv" + INFER, typed.formatted("decimal(9,3)"))) {
      assertThatThrownBy(() -> jobs.rows(source)).hasMessageContaining("\"decimalSeparator\"");
    }
    assertThat(jobs.rows(typed.formatted("int32"))).containsExactly("48137|12.50", "52520|3.10");
  }

  @Test
  void sumsInOneCurrencyFitAColumnOfNumbersAndAreNotInferredAsOne() throws IOException {
    save("us.csv", "price,n~`$1,234.50`,£1~-$3,£ 2~($4.25),3~$-5,4");
    save("de.csv", "price;n~1.234,50\u00a0€;1~-3 €;2~(4,25);3~€ -5;4");

    for (String file : List.of("us.csv", "de.csv")) {
      assertThat(
              jobs.rows(file + ", `types`: {`price`: `decimal(9,2)`, `n`: `int32`}", "`tasks`: 3"))
          .containsExactly("1234.50|1", "-3.00|2", "-4.25|3", "-5.00|4");
      assertThat(jobs.columns(file + INFER)).startsWith("price string");
    }
  }

  @Test
  void theLastRowSettlesTheReadingOfEveryTask() throws IOException {
    save(
        "f.csv",
        "name;n;price;day~"
            + "a;1.000;1.250;01/02/2024~".repeat(999)
            + "a;1.000;1250,0;02/13/2024");

    assertThat(jobs.rows("f.csv" + TYPED, "`tasks`: 7"))
        .hasSize(1000)
        .containsOnly("a|1000|1250.00|2024-01-02", "a|1000|1250.00|2024-02-13");
  }

  @Test
  void whereBadRowsAreSetAsideAColumnWithBothOrdersSettlesNone() throws IOException {
    save("f.csv", "day~13/02/2024~01/02/2024~02/13/2024~");

    jobs.run(
        "f.csv, `types`: {`day`: `date`}",
        "out",
        "`rejects`: {`max`: 9, `path`: `%s/bad`}".formatted(folder));

    assertThat(jobs.rows("out")).containsExactly("2024-02-13");
  }

  @Test
  void rowsThatOnlyResembleTitlesOrTotalsAreKept() throws IOException {
    save("firms.csv", "name,n~Shell,1~BP,2~Total,4~");
    save("labels.csv", ",a,b~x,y,z~w,1,2~");
    save("sums.csv", "name,n~a,1~b,2~Total,3~");

    assertThat(jobs.rows("firms.csv" + INFER)).hasSize(3);
    assertThat(jobs.rows("labels.csv, `columns`: [`a`]")).containsExactly("y", "1");
    assertThat(jobs.rows("sums.csv, `extraRows`: `keep`")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,team,score,~Ann,red,7,~Bob,blue,4,~Di,blue,absent,ill~Ed,red,3,~Flo,red,5,",
        "name,team,score,~Di,blue,absent,ill~Ed,red,3,~Flo,red,5,",
        "name,score,,~Ann,7,,~Di,absent,ill,excused~Ed,3,,~Flo,5,,",
        "Scores~name,score,~Ann,7,~~Di,absent,ill~Ed,3,~Flo,5,",
        "name,address~Ann,Main St, Paris~Bob,High St, 12"
      })
  void aRowWithMoreFieldsIsNotTakenForTheHeader(String text) throws IOException {
    save("f.csv", text);

    assertThatThrownBy(() -> jobs.rows("f.csv" + INFER)).hasMessageContaining("line");
  }

  @Test
  void timesSinceTheEpochAndSparksQuotesAreReadByTheirKeys() throws IOException {
    save("f.csv", "s,at~`a \\`b\\`, c\\\\ d\\e`,1709251200500~C:\\,-1000~");
    save("f.jsonl", "{`at`: 1709251200.25}");
    String at = ", `types`: {`at`: `instant(3)`}, `epoch`: ";

    assertThat(jobs.rows("f.csv, `escapes`: `spark`" + at + "`milliseconds`", "`tasks`: 4"))
        .containsExactly(
            "a \"b\", c\\ d\\e|2024-03-01 00:00:00.5+00:00", "C:\\|1969-12-31 23:59:59+00:00");
    assertThat(jobs.rows("f.jsonl" + at + "`seconds`"))
        .containsExactly("2024-03-01 00:00:00.25+00:00");
    assertThatThrownBy(() -> jobs.rows("f.csv, `escapes`: `spark`" + at + "`seconds`"))
        .hasMessageContaining("see to \"epoch\"");
  }

  @Test
  void theQuotesOfAFileWithTabsAreDataIfSomeEncloseNothing() throws IOException {
    String plain = ("0\t" + "x".repeat(2000) + "~").repeat(600);
    save("early.tsv", "a\tb~1\t`Hello`~2\t`Big` Jim~3\t`open~4\t5` pipe~");
    save("late.tsv", "a\tb~" + plain + "1\t`open~" + plain + "2\t`Big` Jim~");
    save("quoted.tsv", "a\tb~1\t`x`~2\t`y~z`~3\t`a ``b```~");
    save("either.tsv", "a\tb~1\t`x~2\ty`~");

    for (String tasks : List.of("`tasks`: 1", "`tasks`: 5")) {
      assertThat(jobs.rows("early.tsv" + INFER, tasks))
          .containsExactly("1|\"Hello\"", "2|\"Big\" Jim", "3|\"open", "4|5\" pipe");
      assertThat(jobs.rows("late.tsv", tasks)).hasSize(1202).contains("1|\"open", "2|\"Big\" Jim");
      assertThat(jobs.rows("quoted.tsv", tasks)).containsExactly("1|x", "2|y\nz", "3|a \"b\"");
      assertThatThrownBy(() -> jobs.rows("either.tsv", tasks))
          .hasMessageContainingAll("line 2", "\"quote\"");
    }
  }

  @Test
  void anArrayIsReadPieceByPieceAndMustBeWhole() throws IOException {
    String items =
        IntStream.range(0, 9000)
            .mapToObj(i -> "{`i`: " + i + ",~ `s`: `]},\\`[`, `o`: {`p`: [1]}}")
            .collect(Collectors.joining(",~", "[", ""));
    save("whole.json", items + "]");
    save("cut.json", items);
    save("bad.json", "[{`i`: 1},~~ 2]");

    assertThat(jobs.rows("whole.json", "`tasks`: 3"))
        .isEqualTo(IntStream.range(0, 9000).mapToObj(i -> i + "|]},\"[|{\"p\": [1]}").toList());
    assertThatThrownBy(() -> jobs.rows("cut.json"))
        .hasMessageContainingAll("line 18000", "cut short");
    assertThatThrownBy(() -> jobs.rows("bad.json"))
        .hasMessageContainingAll("line 3", "not an object");
  }
}
