package io.ladle.internal.format.text;

import io.ladle.api.data.Excerpts;
import io.ladle.api.data.ValueException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns dates that are spelt by a job's pattern into the spelling that {@link TextForm} reads. */
final class DateSpelling {
  private static final Pattern STANDARD =
      Pattern.compile("(?is)[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[-+]?infinity");
  private static final int YEAR_OF_CHECK = 2024;

  private final String pattern;
  private final DateTimeFormatter formatter;

  DateSpelling(String pattern) {
    this.pattern = pattern;
    formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .appendPattern("[[ ]['T']H:mm[:ss")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("][XXX]]")
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Whether a pattern reads back the day that it prints. */
  static boolean isPattern(String pattern) {
    LocalDate day = LocalDate.of(YEAR_OF_CHECK, 12, 31);
    try {
      String text =
          DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
              .format(day.atStartOfDay(ZoneOffset.UTC));
      return new DateSpelling(pattern).standard(text).startsWith(day.toString());
    } catch (IllegalArgumentException | DateTimeException | ValueException e) {
      return false;
    }
  }

  /** The standard spelling of a text, if it is a date. */
  byte @Nullable [] respell(byte[] text, int from, int to) {
    // A time of day alone is no date, and a refusal of each would be slow.
    if (to - from > 2
        && (text[from + 1] == ':' || text[from + 2] == ':')
        && !pattern.matches("[Hh].*")) {
      return null;
    }
    try {
      return standard(FieldParser.decode(text, from, to)).getBytes(StandardCharsets.UTF_8);
    } catch (ValueException noDate) {
      return null;
    }
  }

  String standard(String text) {
    try {
      TemporalAccessor parsed = formatter.parse(text);
      LocalDate day = LocalDate.from(parsed);
      LocalTime time = parsed.query(TemporalQueries.localTime());
      ZoneId zone = parsed.query(TemporalQueries.zone());
      if (time == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
        throw new DateTimeException("the hour is not known");
      }
      if (time == null && zone == null) {
        return day.toString();
      }
      LocalDateTime moment = time == null ? day.atStartOfDay() : day.atTime(time);
      return zone == null ? moment.toString() : moment.atZone(zone).toOffsetDateTime().toString();
    } catch (DateTimeException e) {
      if (STANDARD.matcher(text).matches() && !pattern.matches("[yu]+-d.*")) {
        return text;
      }
      throw new ValueException(
          Excerpts.quote(text) + " is not a date as \"dateFormat\" spells it, " + pattern);
    }
  }
}
