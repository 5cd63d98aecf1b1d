package io.ladle.api.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.MonthDay;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the printing of numbers and dates against the JDK's. */
class PrintedTextTest {
  @Test
  void everyDayOfTwelveThousandYearsIsPrintedAsTheCalendarHasIt() {
    LongFunction<String> printer = printer(DataType.DATE);
    LocalDate last = LocalDate.of(11_000, 1, 1);
    for (LocalDate day = LocalDate.of(-1000, 1, 1); day.isBefore(last); day = day.plusDays(1)) {
      String expected =
          day.getYear() > 0
              ? day.toString().replace("+", "")
              : "%04d-%s (BC)"
                  .formatted(1 - day.getYear(), MonthDay.from(day).toString().substring(2));
      assertEquals(expected, printer.apply(day.toEpochDay()));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 9, 18})
  void decimalsOfEveryLengthKeepTheirDigits(int scale) {
    LongFunction<String> printer = printer(DataType.decimal(18, scale));
    Random random = new Random(scale);
    for (long power = 1; power <= 100_000_000_000_000_000L; power *= 10) {
      LongStream edges = LongStream.of(power - 1, power, -power, power * 10 - 1);
      for (long value :
          LongStream.concat(edges, random.longs(2000, -power * 9, power * 9)).toArray()) {
        assertEquals(BigDecimal.valueOf(value, scale).toPlainString(), printer.apply(value));
      }
    }
  }

  @Test
  void everyGroupOfFourDigitsIsRightInEitherHalfOfANumber() {
    LongFunction<String> printer = printer(DataType.INT64);
    for (long group = 0; group < 10_000; group++) {
      long value = group * 10_000 + (9999 - group);
      assertEquals(Long.toString(value), printer.apply(value));
    }
  }

  private static LongFunction<String> printer(DataType type) {
    LongVector vector = new LongVector(1);
    TextForm form = TextForm.of(type);
    return value -> {
      vector.set(0, value);
      return form.print(vector, 0);
    };
  }
}
