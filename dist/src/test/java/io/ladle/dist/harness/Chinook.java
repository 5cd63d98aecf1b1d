package io.ladle.dist.harness;

import io.ladle.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A music shop in the shape of the Chinook sample, with seeded rows, for PostgreSQL. */
public final class Chinook {
  /** Each table, in an order in which keys can refer back, and its columns after its own key. */
  private static final List<String> TABLES =
      List.of(
          "artist 40: name text",
          "album 60: title text, artist_id ref",
          "genre 12: name text",
          "media_type 5: name text",
          "track 400: name text, album_id ref, media_type_id ref, genre_id ref, composer text, milliseconds int, bytes int, unit_price price",
          "employee 8: last_name text, first_name text, birth_date time, hire_date time, country land",
          "customer 50: first_name text, last_name text, company text, country land, employee_id ref",
          "invoice 120: customer_id ref, invoice_date time, billing_address text, billing_country land, total price",
          "invoice_line 500: invoice_id ref, track_id ref, unit_price price, quantity int",
          "playlist 10: name text",
          "playlist_track 300: playlist_id ref, track_id ref");

  private static final List<String> WORDS =
      List.of(
          "AC/DC",
          "Antônio",
          "Guns N' Roses",
          "Rock, Roll",
          "\"Live\"",
          "50%",
          "a\\b",
          "東京",
          "null",
          "");

  /** Values that a folder's name must escape, or that a reader might take for something else. */
  private static final List<String> LANDS =
      List.of(
          "Brazil",
          "United Kingdom",
          "Côte d'Ivoire",
          "a/b",
          "k=v",
          "50%",
          "%41",
          "10:30",
          "null",
          "_x",
          "{a|b}",
          "x\\y");

  private Chinook() {}

  public static List<String> tables() {
    return TABLES.stream().map(table -> table.split(" ", -1)[0]).toList();
  }

  /** Makes and fills the tables. */
  public static void fill(TestDatabase database, long seed) {
    Random random = new Random(seed);
    Map<String, Integer> sizes = new HashMap<>();
    for (String table : TABLES) {
      String[] parts = table.split(":? ", 3);
      sizes.put(parts[0] + "_id", Integer.parseInt(parts[1]));
      List<String[]> columns =
          Stream.of(parts[2].split(", ", -1)).map(column -> column.split(" ", -1)).toList();
      List<String> rows = new ArrayList<>();
      for (int id = 1; id <= Integer.parseInt(parts[1]); id++) {
        rows.add(
            columns.stream()
                .map(column -> value(column[1], sizes.getOrDefault(column[0], 1), random))
                .collect(Collectors.joining(", ", "(" + id + ", ", ")")));
      }
      database.execute(
          "CREATE TABLE %1$s (%1$s_id int PRIMARY KEY, %2$s)"
              .formatted(
                  parts[0],
                  columns.stream()
                      .map(column -> column[0] + " " + type(column[1]))
                      .collect(Collectors.joining(", "))),
          "INSERT INTO " + parts[0] + " VALUES " + String.join(", ", rows));
    }
  }

  private static String type(String kind) {
    return Map.of(
            "text",
            "varchar(200)",
            "land",
            "varchar(40)",
            "price",
            "numeric(10,2)",
            "time",
            "timestamp")
        .getOrDefault(kind, "int");
  }

  private static String value(String kind, int keys, Random random) {
    if (!kind.equals("ref") && random.nextInt(12) == 0) {
      return "NULL";
    }
    return switch (kind) {
      case "ref" -> String.valueOf(1 + random.nextInt(keys));
      case "text" ->
          "$$"
              + pick(WORDS, random)
              + (random.nextBoolean() ? " " + pick(WORDS, random) : "")
              + "$$";
      case "land" -> "$$" + pick(LANDS, random) + "$$";
      case "price" -> random.nextInt(30) + ".99";
      case "time" ->
          "timestamp '1960-01-01' + interval '" + random.nextInt(2_000_000_000) + " seconds'";
      default -> String.valueOf(random.nextInt(10_000_000));
    };
  }

  private static String pick(List<String> values, Random random) {
    return values.get(random.nextInt(values.size()));
  }
}
