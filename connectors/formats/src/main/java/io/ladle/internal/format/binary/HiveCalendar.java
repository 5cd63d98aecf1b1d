package io.ladle.internal.format.binary;

import io.ladle.api.data.DataType;
import java.time.Instant;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calendar of a Parquet file that Hive wrote. It counts Julian days before 1582, and moves each
 * timestamp from its server's zone to UTC. Reading the file, it undoes both, and so does this.
 */
public final class HiveCalendar {
  /** How the keys in a file's metadata start. */
  public static final String KEYS = "writer.";

  private static final long DAY_SECONDS = 86_400;

  private final boolean julian;
  private final boolean legacyZones;
  private final @Nullable TimeZone zone;

  /** The calendar that a file's metadata shows. */
  public HiveCalendar(Function<String, @Nullable String> metadata) {
    julian = "false".equals(metadata.apply(KEYS + "date.proleptic"));
    legacyZones = !"false".equals(metadata.apply(KEYS + "zone.conversion.legacy"));
    String name = metadata.apply(KEYS + "time.zone");
    zone = name == null ? null : TimeZone.getTimeZone(name);
  }

  /** A column's decoding, in this calendar. */
  public Decoding applyTo(Decoding decoding) {
    DataType type = decoding.type();
    if (julian && type.kind() == DataType.Kind.DATE) {
      return decoding.rebased(SparkCalendar::day);
    }
    TimeZone server = zone;
    return server != null && decoding.form() == Decoding.Form.INT96
        ? decoding.rebased(
            ticks ->
                ticks
                    + shift(Math.floorDiv(ticks, type.ticksPerSecond()), type, server)
                        * type.ticksPerSecond())
        : decoding;
  }

  /** The seconds to add to a stored one. An instant stays in UTC. */
  private long shift(long stored, DataType type, TimeZone server) {
    long day = Math.floorDiv(stored, DAY_SECONDS);
    long days = (SparkCalendar.day(day) - day) * DAY_SECONDS;
    if (type.kind() == DataType.Kind.INSTANT) {
      return days;
    }
    return days
        + (legacyZones
            ? server.getOffset((stored + days) * 1000) / 1000
            : server
                .toZoneId()
                .getRules()
                .getOffset(Instant.ofEpochSecond(stored + days))
                .getTotalSeconds());
  }
}
