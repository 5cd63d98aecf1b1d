package io.ladle.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.Risk;
import io.ladle.api.position.PositionTracker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviceTest {
  private final Advice plain = new Advice("job.json", Map.of(), List.of());

  @Test
  void aCommandGetsTheJobsPathAndFlagsQuotedForTheShell() {
    Advice advice = new Advice("Bo's $job.json", Map.of("DAY", "1 May"), List.of(Path.of("p")));
    assertThat(advice.apply(PositionTracker.RESET))
        .startsWith(
            "run \"ladle state 'Bo'\\''s $job.json' --set 'DAY=1 May' --plugins p --reset\" (");
    assertThat(plain.apply("it failed; run ladle cleanup."))
        .isEqualTo("it failed; run \"ladle cleanup job.json\".");
    assertThat(plain.apply("$.sink.table: ladle tables JOB.json lists them"))
        .endsWith("\"ladle tables job.json --sink\" lists them");
    assertThat(plain.apply("/opt/ladle state/x")).isEqualTo("/opt/ladle state/x");
  }

  @Test
  void aJobWithNoFileIsToldHowToGetOne() {
    CopyAdvice copy = new CopyAdvice(plain, false, new Place("@shop"), new Place("o"), "--table");
    assertThat(copy.apply("run ladle cleanup"))
        .contains("ladle cleanup job.json", "--save job.json");
    assertThat(copy.apply("$.source.table: ladle tables JOB.json lists them"))
        .isEqualTo("--table: \"ladle tables @shop\" lists them");
    assertThat(copy.apply("$.sink.path: the column \"mode\"; set \"mode\" to append"))
        .isEqualTo("TO: the column \"mode\"; set --mode to append");
    assertThat(copy.apply(Risk.GAPS.consent())).isEqualTo("add --allow gaps");
    assertThat(Advice.forSqoop("run ladle cleanup")).contains("--print-job > job.json");
    assertThat(Advice.forSqoop("| ladle plan - --ddl hive")).isEqualTo("| ladle plan - --ddl hive");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://etl:hush@db/shop | postgres://etl@db/shop
          postgres://etl:h/u?s@h@db:5/shop?sslmode=require | postgres://etl@db:5/shop?sslmode=require
          postgres://db:5/shop?user=a@b&password=hu;sh&sslpassword=x | postgres://db:5/shop?user=a@b
          postgres://etl:${env:PW}@db/shop | postgres://etl:${env:PW}@db/shop
          jdbc:postgresql://db/shop?password=hush | jdbc:postgresql://db/shop
          jdbc:mysql://etl:hush@db/shop?password2=x&a=b | jdbc:mysql://etl@db/shop?a=b
          jdbc:mysql://(host=db,password=hush)/shop | ${env:DATABASE_URL}
          jdbc:h2:./shop;USER=sa;PASSWORD=hush | jdbc:h2:./shop;USER=sa
          jdbc:oracle:thin:etl/hush@//db:1521/x | jdbc:oracle:thin:etl@//db:1521/x
          """)
  void aDatabaseIsShownAndSavedWithoutItsPassword(String given, String shown) {
    assertThat(new Place(given).withoutSecrets()).isEqualTo(shown);
  }
}
