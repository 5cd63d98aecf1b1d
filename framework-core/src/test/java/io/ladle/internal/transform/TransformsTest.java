package io.ladle.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformsTest {
  private final Bench people =
      new Bench("id int32", "NAME string(20)", "pay decimal(8,2)")
          .row("1", "Zoë 🚲", "10.50")
          .row("2", null, null)
          .row("3", "", "42.00");

  @Test
  void selectKeepsColumnsInTheGivenOrderAndForgivesLetterCase() {
    String select = "{`type`: `select`, `columns`: [`name`, `id`]}";

    assertThat(people.columns(select)).containsExactly("NAME string(20)", "id int32");
    assertThat(people.shown(select)).containsExactly("Zoë 🚲|1", "null|2", "|3");
  }

  @Test
  void dropLeavesColumnsOutButNotAll() {
    assertThat(people.shown("{`type`: `drop`, `columns`: `NAME`}"))
        .containsExactly("1|10.50", "2|null", "3|42.00");
    assertThat(people.problems("{`type`: `drop`, `columns`: [`id`, `NAME`, `pay`]}"))
        .containsExactly("$.transforms[0].columns: these are all the columns; keep at least one");
  }

  @Test
  void renameSwapsNamesAndRefusesTwoOfOne() {
    assertThat(people.columns("{`type`: `rename`, `columns`: {`id`: `pay`, `pay`: `id`}}"))
        .containsExactly("pay int32", "NAME string(20)", "id decimal(8,2)");
    assertThat(people.problems("{`type`: `rename`, `columns`: {`id`: `pay`}}"))
        .singleElement()
        .asString()
        .startsWith("$.transforms[0].columns.id: two columns would be named \"pay\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{`type`: `rename`, `columns`: {`id`: `n`}} | [n]",
        "{`type`: `hash`, `columns`: `id`, `salt`: `s`} | [id]",
        "{`type`: `cast`, `columns`: {`id`: `string`}} | [id]",
        "{`type`: `cast`, `columns`: {`id`: `string`}}, {`type`: `cast`, `columns`: {`id`: `int8`}} | []",
        "{`type`: `mask`, `columns`: `id`} | []",
        "{`type`: `drop`, `columns`: `id`} | []"
      })
  void theKeyLastsWhileItsValuesStayDistinct(String transforms, String key) {
    assertThat(people.plan(transforms).sinkSchema().key()).hasToString(key);
  }

  @Test
  void everyWrongColumnIsReportedAtItsPathInTheChain() {
    assertThat(
            people.problems(
                "{`type`: `rename`, `columns`: {`pay`: `salary`}}, {`type`: `mask`, `columns`: [`pay`, `nmae`, `id`, `ID`]}"))
        .containsExactly(
            "$.transforms[1].columns[0]: there is no column \"pay\"; the columns at this step are id, NAME, salary",
            "$.transforms[1].columns[1]: there is no column \"nmae\"; did you mean \"NAME\"?",
            "$.transforms[1].columns[3]: \"ID\" is listed twice; remove one");
  }

  @Test
  void namesThatDifferOnlyInCaseMustBeSpeltExactly() {
    Bench twins = new Bench("Id int32", "iD int32").row("1", "2");

    assertThat(twins.shown("{`type`: `select`, `columns`: `iD`}")).containsExactly("2");
    assertThat(twins.problems("{`type`: `select`, `columns`: `id`}"))
        .singleElement()
        .asString()
        .contains("could be \"Id\" or \"iD\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "`cast`, `columns`: {`id`: `uuid`} | columns.id: a column of type int32 cannot become uuid",
        "`cast`, `columns`: {`id`: `whole`} | columns.id: \"whole\" is not a type",
        "`cast`, `columns`: {} | columns: expected at least one column",
        "`constant`, `columns`: {`id`: 1} | columns.id: there is such a column already",
        "`constant`, `columns`: {`d`: `soon`}, `types`: {`d`: `date`} | columns.d: \"soon\"",
        "`constant`, `columns`: {`day`: `x`}, `types`: {`dya`: `date`} | types.dya: \"columns\" has no value for it; did you mean \"day\"?",
        "`mask`, `columns`: `pay`, `keepLast`: 2 | columns[0]: \"pay\" is decimal(8,2)",
        "`mask`, `columns`: `pay`, `replacement`: `x` | replacement: column \"pay\"",
        "`hash`, `columns`: `id` | salt: is missing",
        "`hash`, `columns`: `id`, `salt`: `` | salt: expected a secret that is not empty",
        "`replace`, `columns`: `id`, `find`: `1`, `replacement`: `` | columns[0]: \"id\" is int32, not a string",
        "`replace`, `columns`: `NAME`, `find`: `(`, `replacement`: ``, `regex`: true | find: is not a regular expression",
        "`replace`, `columns`: `NAME`, `find`: `(a)`, `replacement`: `$2`, `regex`: true | replacement: No group 2"
      })
  void keysThatDoNotFitAreRefusedAtPlanning(String keys, String problem) {
    assertThat(people.problems("{`type`: " + keys + "}"))
        .singleElement()
        .asString()
        .startsWith("$.transforms[0]." + problem);
  }

  @Test
  void aCastThatChangesNoValueStillChangesTheType() {
    assertThat(people.run("{`type`: `cast`, `columns`: {`id`: `int64`}}", ""))
        .containsExactly("1,Zoë 🚲,10.50", "2,,", "3,\"\",42.00");
  }

  @Test
  void aValueThatACastWouldRoundFailsTheJobAtItsRowInTheSource() {
    people.row("4", "Al", "0.25");
    String chain =
        "{`type`: `filter`, `where`: `id > 1`}, {`type`: `cast`, `columns`: {`pay`: `int32`}}";

    assertThatThrownBy(() -> people.run(chain, ""))
        .hasMessageContaining("row 4 of task 0, column \"pay\"")
        .hasMessageContaining("0.25");
  }

  @Test
  void constantsKeepTheirTypeAndEveryDigitOnTheWayToATask() {
    String constant =
        "{`type`: `select`, `columns`: `id`}, {`type`: `constant`, `types`: {`on`: `date`}, `columns`: {`s`: `007`, `n`: 7, `b`: true, `d`: 1.50, `wide`: 0.12345678901234567890123, `on`: `2024-02-29`}}";

    assertThat(people.columns(constant))
        .containsExactly(
            "id int32",
            "s string",
            "n int64",
            "b boolean",
            "d decimal(3,2)",
            "wide decimal(23,23)",
            "on date");
    assertThat(people.run(constant, ""))
        .hasSize(3)
        .startsWith("1,007,7,true,1.50,0.12345678901234567890123,2024-02-29");
  }

  @Test
  void columnsCanBeAddedToATableSoWideThatABatchThenHoldsFewerRows() {
    Bench wide =
        new Bench(IntStream.range(0, 128).mapToObj(i -> "c" + i + " int32").toArray(String[]::new));
    IntStream.range(0, 2500)
        .forEach(n -> wide.row(Collections.nCopies(128, "" + n).toArray(String[]::new)));

    assertThat(
            wide.run(
                "{`type`: `constant`, `columns`: {`x`: 5}}, {`type`: `select`, `columns`: [`c127`, `x`]}",
                ""))
        .isEqualTo(IntStream.range(0, 2500).mapToObj(n -> n + ",5").toList());
  }

  @Test
  void aMaskHidesStringsBehindStarsAndOtherTypesBehindNullOrAReplacement() {
    assertThat(people.shown("{`type`: `mask`, `columns`: [`name`, `pay`]}"))
        .containsExactly("1|****|null", "2|null|null", "3|****|null");
    assertThat(people.shown("{`type`: `mask`, `columns`: [`name`, `pay`], `replacement`: `0`}"))
        .containsExactly("1|0|0.00", "2|null|null", "3|0|0.00");
  }

  @Test
  void aMaskKeepsWholeCharactersButNeverAWholeValue() {
    Bench texts = new Bench("t string").row("éa🚲").row("é🚲").row("é");

    assertThat(texts.shown("{`type`: `mask`, `columns`: `t`, `keepFirst`: 1, `keepLast`: 1}"))
        .containsExactly("é****🚲", "****", "****");
  }

  @Test
  void aMaskFitsAShortColumn() {
    assertThat(new Bench("c string(2)").row("NZ").shown("{`type`: `mask`, `columns`: `c`}"))
        .containsExactly("**");
  }

  @Test
  void aHashIsHmacSha256AsInRfc4231() {
    Bench texts = new Bench("t string").row("what do ya want for nothing?").row((String) null);

    assertThat(texts.run("{`type`: `hash`, `columns`: `t`, `salt`: `Jefe`}", ""))
        .containsExactly("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843", "");
  }

  @Test
  void equalNumbersHashAlikeWhateverTheirType() {
    Bench numbers =
        new Bench("a int32", "b decimal(9,2)", "c numeric", "d string")
            .row("100", "100.00", "100.0", "100")
            .row("1", "1.00", "1", "1");

    List<String> rows =
        numbers.shown("{`type`: `hash`, `columns`: [`a`, `b`, `c`, `d`], `salt`: `s`}");

    assertThat(rows)
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(row -> row.matches("([0-9a-f]{64})(\\|\\1){3}"));
  }

  @Test
  void thePlanHoldsNoSalt() {
    assertThat(people.plan("{`type`: `hash`, `columns`: `id`, `salt`: `hush-hush`}").toString())
        .contains("hash")
        .doesNotContain("hush");
  }

  @Test
  void replacingTextGivesWhatStringReplaceGives() {
    Random random = new Random(5);
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(9), 0, 4)
                .mapToObj(List.of("a", ".", "é", "🚲")::get)
                .collect(Collectors.joining());
    List<String> values = Stream.generate(text).limit(1500).toList();
    Bench texts = new Bench("t string(8)");
    values.forEach(texts::row);

    for (String find : List.of("a", "aa", ".", "é🚲")) {
      for (String replacement : List.of("", "$1aa")) {
        assertThat(
                texts.shown(
                    "{`type`: `replace`, `columns`: `t`, `find`: `%s`, `replacement`: `%s`}"
                        .formatted(find, replacement)))
            .isEqualTo(values.stream().map(value -> value.replace(find, replacement)).toList());
      }
    }
  }

  @Test
  void aRegularExpressionReordersADateForACast() {
    Bench dates = new Bench("d string").row("29/02/2024").row((String) null);

    assertThat(
            dates.shown(
                "{`type`: `replace`, `columns`: `d`, `regex`: true, `find`: `(..)/(..)/(....)`, `replacement`: `$3-$2-$1`}, {`type`: `cast`, `columns`: {`d`: `date`}}"))
        .containsExactly("2024-02-29", "null");
  }

  @Test
  void aValueThatGrowsPastTheLimitIsSetAsideAndTheOthersArrive(@TempDir Path rejects)
      throws IOException {
    Bench texts =
        new Bench("id int32", "t string").row("1", "a").row("2", "a".repeat(60_000)).row("3", "b");

    List<String> written =
        texts.run(
            "{`type`: `replace`, `columns`: `t`, `find`: `a`, `replacement`: `xx`}",
            "`rejects`: {`max`: 1, `path`: `" + rejects + "`}");

    assertThat(written).containsExactly("1,xx", "3,b");
    try (Stream<Path> files = Files.walk(rejects)) {
      Path file =
          files.filter(path -> path.toString().endsWith(".jsonl")).findFirst().orElseThrow();
      assertThat(file).content().contains("row 2 of task 0", "larger than the limit");
    }
  }

  @ParameterizedTest
  @CsvSource({"(a|b)*, too long for this regular expression", "x*, middle of a character"})
  void aRegularExpressionThatCannotServeAValueSaysWhy(String find, String reason) {
    Bench texts = new Bench("t string").row("ab".repeat(20_000) + "🚲");

    assertThatThrownBy(
            () ->
                texts.shown(
                    "{`type`: `replace`, `columns`: `t`, `regex`: true, `find`: `"
                        + find
                        + "`, `replacement`: `-`}"))
        .hasMessageContaining(reason);
  }
}
