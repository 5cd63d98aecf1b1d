package io.ladle.internal.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
  private static final List<String> SCRAPS =
      List.of(
          "-",
          "--",
          "-D",
          "=",
          "\\",
          "\"",
          "'",
          "\n",
          " ",
          "#",
          ",",
          "0",
          "7",
          "x",
          "u",
          "m",
          "%",
          "é",
          "\\0x",
          "\\u00",
          "table",
          "-conf",
          "--where",
          "--null-string",
          "--escaped-by",
          "String",
          "--map-column-java");

  private static Arguments parse(String line) {
    List<String> words = List.of(line.split(" "));
    return Arguments.parse(words.get(0), words.subList(1, words.size()));
  }

  private static String scraps(Random random) {
    return random
        .ints(random.nextInt(4) + 1, 0, SCRAPS.size())
        .mapToObj(SCRAPS::get)
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-m 2",
        "--m 2",
        "-m2",
        "-m=2",
        "-num-mappers 2",
        "--num-mappers=2",
        "-m \"2\"",
        "-m 2 -m 3"
      })
  void aFlagIsReadInEachSpellingThatScriptsUse(String spelling) {
    assertThat(parse("import " + spelling).flags()).isEqualTo(Map.of("num-mappers", "2"));
  }

  @Test
  void propertiesAndWhatFollowsALoneDashAreKeptApart() {
    Arguments read = parse("import -D a=b=c -Dd=e --P -- --schema s");

    assertThat(read.properties()).isEqualTo(Map.of("a", "b=c", "d", "e"));
    assertThat(read.flags()).containsOnlyKeys("P");
    assertThat(read.schema()).contains("s");
  }

  @ParameterizedTest
  @CsvSource({
    "import-all-tables --hive-table t, --hive-table, no such flag",
    "import --hbase-table t, --hbase-table, ImportTsv",
    "import --accumulo-table t, --accumulo-table, bulk import",
    "export --call p, --call, sqoop eval",
    "import --tabel t, --tabel, did you mean --table",
    "import --table, --table, needs a value",
    "import --append=no, --append, takes no value",
    "import --password two hunter2, --password, in quotes",
    "imprt, sqoop, import"
  })
  void aRefusalNamesTheFlagAndTheNearestWay(String line, String flag, String way) {
    assertThatThrownBy(() -> parse(line))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll(flag, way)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {"\\t 9", "\\001 1", "\\01 1", "\\0x1e 30", "\\ 92", "\\\\ 92", "\\\" 34", "|| 124"})
  void aDelimiterIsOneCharacterOrOneOfSqoopsEscapes(String text, int code) {
    assertThat(TextFlags.mark("flag", text)).isEqualTo(Character.toString(code));
  }

  @Test
  void anOptionsFileSavedOnWindowsGivesTheSameArguments() {
    String file = "import\n# why\n\n--where \n a = 'b'\n--columns\na,\\\n  b\n' '\n";
    List<String> words = List.of("import", "--where", "a = 'b'", "--columns", "a,b", " ");

    assertThat(OptionsFile.parse(file, "f")).isEqualTo(words);
    assertThat(OptionsFile.parse("\uFEFF" + file.replace("\n", "\r\n"), "f")).isEqualTo(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'hunter2", "hunter2\"", "'hunter2\\\nx'", "hunter2\\"})
  void aBrokenLineOfAnOptionsFileIsRefusedWithoutBeingShown(String line) {
    assertThatThrownBy(() -> OptionsFile.parse("--password\n" + line, "my.txt"))
        .hasMessageContaining("my.txt")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anyFlagsInAnyOrderAndSpellingKeepTheirValues() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      List<Map.Entry<String, Boolean>> known = new ArrayList<>(Flags.of("import").entrySet());
      Collections.shuffle(known, random);
      Map<String, String> given = new HashMap<>();
      List<String> words = new ArrayList<>();
      for (Map.Entry<String, Boolean> flag : known.subList(0, 12)) {
        String name = (random.nextBoolean() ? "--" : "-") + flag.getKey();
        String value = flag.getValue() ? scraps(random) + "." : "";
        given.put(flag.getKey(), value);
        words.addAll(
            value.isEmpty()
                ? List.of(name)
                : random.nextBoolean() ? List.of(name, value) : List.of(name + "=" + value));
      }

      assertThat(Arguments.parse("import", words).flags()).as("%s", words).isEqualTo(given);
    }
  }

  @Test
  void nonsenseIsReadOrRefusedAndNeverCrashes() {
    Random random = new Random(7);
    int refused = 0;
    for (int round = 0; round < 10_000; round++) {
      String flag =
          List.of("--null-string", "--escaped-by", "--map-column-java", scraps(random))
              .get(round % 4);
      try {
        Arguments read =
            Arguments.parse(
                "import",
                OptionsFile.parse(
                    flag + "\n" + scraps(random) + (round % 8 == 2 ? "=String" : ""), "f"));
        TextFlags.forWriting(read);
        Names.mappedTypes(read);
      } catch (InvalidJobException expected) {
        refused++;
      }
    }

    assertThat(refused).isBetween(1000, 9000);
  }
}
