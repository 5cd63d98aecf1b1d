package io.ladle.internal.jdbc.increment;

import com.google.common.collect.Iterables;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Table;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SqlField;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the settled rows, which are those below a floor or with a NULL, and finds the ones that
 * the stored position did not count.
 *
 * <p>Rows also leave, by deletes and by updates, and must not hide those that come. So they are
 * counted in bands of the column, which keeps retention apart from the rest, and in cells of the
 * key within each band. Rows with a higher key than any before are counted apart.
 */
final class Census {
  private static final int MOST_BANDS = 16;
  private static final int FIRST_BANDS = 12;
  private static final int FURTHER_BANDS = 3;

  /** Added to the cell of a row whose key is higher than any before. */
  private static final int NEW_KEY = 1 << 20;

  /** Oracle's limit. */
  private static final int LONGEST_LIST = 1000;

  private final Selection rows;
  private final Scan scan;
  private final Peak peak;
  private final Axis axis;
  private final Floor from;
  private final Checksums checksums;
  private final Optional<SqlField> key;
  private final Optional<String> hasNewKey;
  private final List<Band> before = new ArrayList<>();
  private final List<Band> bands = new ArrayList<>();
  private final List<Band> ofNewKeys = new ArrayList<>();
  private final Newcomers newcomers;
  private @Nullable BigDecimal top;

  /**
   * Counts on the server. While the old rows are as they were, one sum over them is all it takes.
   *
   * @param key what tells rows apart, or nothing
   * @param open whether a position may hold a value of the key
   * @param floor the floor after this run
   */
  Census(
      Selection rows,
      Scan scan,
      Peak peak,
      List<SqlField> key,
      boolean open,
      Start start,
      Floor floor)
      throws SQLException {
    this.rows = rows;
    this.scan = scan;
    this.peak = peak;
    axis = peak.axis();
    from = start.floor();
    checksums = new Checksums(rows.dialect().increments(), key, peak);
    this.key =
        key.stream()
            .filter(
                part -> open && key.size() == 1 && !part.nullable() && NumberAxis.isNumber(part))
            .findFirst();
    Optional<Tally> stored = start.tally();
    boolean comparable = stored.filter(old -> old.basis().equals(checksums.basis())).isPresent();
    top =
        stored
            .map(Tally::topKey)
            .filter(text -> comparable && this.key.isPresent() && !text.isEmpty())
            .map(BigDecimal::new)
            .orElse(null);
    for (Tally.Band band : stored.map(Tally::bands).orElse(List.of())) {
      BigDecimal next = band.next().isEmpty() ? null : axis.parse(band.next());
      before.add(new Band(new Floor(next, band.inclusive()), band.cells()));
    }
    BigDecimal oldTop = top;
    boolean neverCounted =
        stored.stream()
            .flatMap(old -> old.bands().stream())
            .allMatch(band -> band.cells().isEmpty());
    hasNewKey =
        this.key
            .filter(field -> comparable && (oldTop != null || neverCounted))
            .map(
                field ->
                    oldTop == null ? "1 = 1" : field.quoted() + " > " + oldTop.toPlainString());
    layOut(floor);
    if (comparable && ((!floor.isAbove(from) && hasNoRoom(stored.get())) || isAsBefore())) {
      for (int band = 0; band < before.size(); band++) {
        bands.get(band).add(before.get(band));
      }
      if (bands.size() > before.size()) {
        count(from.above(axis) + " AND " + floor.below(axis));
      }
    } else {
      count(settled(floor));
    }
    newcomers = new Newcomers(before, bands, comparable);
  }

  /** The stored bands, and new ones of equal width up to the floor. */
  private void layOut(Floor floor) throws SQLException {
    List<Floor> ends = new ArrayList<>(before.stream().map(Band::next).toList());
    if (ends.isEmpty()) {
      ends.add(Floor.NONE);
    }
    BigDecimal high = floor.value();
    BigDecimal reached = ends.get(ends.size() - 1).value();
    if (high != null) {
      BigDecimal low = reached == null ? peak.lowest(rows, scan).orElse(high) : reached;
      int pieces = reached == null ? FIRST_BANDS : FURTHER_BANDS;
      for (int piece = 1; piece <= pieces; piece++) {
        Floor end =
            piece == pieces ? floor : new Floor(axis.between(low, high, piece, pieces), true);
        if (end.isAbove(ends.get(ends.size() - 1)) && !end.isAbove(floor)) {
          ends.add(end);
        }
      }
    }
    for (Floor end : ends) {
      bands.add(new Band(end));
      ofNewKeys.add(new Band(end));
    }
  }

  private String settled(Floor floor) {
    return floor.below(axis) + (peak.isNullable() ? " OR " + peak.isNull() : "");
  }

  /**
   * Whether the column is an integer key and every id below the floor has been delivered. A run
   * with no new rows then needs no count, which makes it cheap to look often.
   */
  private boolean hasNoRoom(Tally stored) throws SQLException {
    Optional<BigDecimal> first =
        stored.samples().keySet().stream().map(BigDecimal::new).min(BigDecimal::compareTo);
    if (from.value() == null
        || first.isEmpty()
        || !axis.isInteger()
        || !rows.table().map(Table::primaryKey).equals(Optional.of(peak.names()))) {
      return false;
    }
    long rowsBefore = before.stream().mapToLong(Band::count).sum();
    BigDecimal next = first.get().add(BigDecimal.valueOf(rowsBefore));
    return from.admits(next)
        && peak.value().filter(from::admits).isPresent()
        && first.equals(peak.lowest(rows, scan));
  }

  private boolean isAsBefore() throws SQLException {
    long[] now = scan.numbers(rows.and(settled(from)), "COUNT(*)", sum());
    return now[0] == before.stream().mapToLong(Band::count).sum()
        && now[1] == before.stream().mapToLong(Band::sum).sum();
  }

  private String sum() {
    return "COALESCE(SUM(" + checksums.checksum() + "), 0)";
  }

  private void count(String condition) throws SQLException {
    String cell =
        cell()
            + hasNewKey
                .map(test -> " + CASE WHEN " + test + " THEN " + NEW_KEY + " ELSE 0 END")
                .orElse("");
    List<String> values = new ArrayList<>(List.of(cell, "COUNT(*)", sum()));
    List<SqlField> fields = new ArrayList<>(Scan.integers(rows, values.size()));
    if (key.isPresent()) {
      values.add(key.get().mapping().select().apply("MAX(" + key.get().quoted() + ")"));
      fields.add(key.get());
    }
    scan.run(
        rows.and(condition).aggregate(values.toArray(String[]::new)) + " GROUP BY " + cell,
        fields,
        this::add);
  }

  private void add(Batch cells) {
    for (int row = 0; row < cells.size(); row++) {
      int cell = (int) cells.longs(0).get(row);
      (cell < NEW_KEY ? bands : ofNewKeys)
          .get(cell % NEW_KEY / Band.CELLS)
          .add(cell % Band.CELLS, cells.longs(1).get(row), cells.longs(2).get(row));
      if (key.isPresent()) {
        BigDecimal highest = NumberAxis.of(key.get(), rows).read(cells.vector(3), row);
        top = top == null ? highest : top.max(highest);
      }
    }
  }

  private String cell() {
    return checksums.cell(bands, axis);
  }

  /** The condition for the keys that were counted, if keys are numbers. */
  Optional<String> hasCountedKey() {
    BigDecimal highest = top;
    return key.map(
        field -> highest == null ? "1 = 0" : field.quoted() + " <= " + highest.toPlainString());
  }

  /** How many more rows are settled than before, outside the old bands. */
  long added() {
    return Stream.of(bands, ofNewKeys)
        .flatMap(some -> some.stream().skip(Math.max(1, before.size())))
        .mapToLong(Band::count)
        .sum();
  }

  long nulls() {
    return bands.get(0).count();
  }

  /**
   * The old rows to read.
   *
   * @param condition picks them, if there are any
   * @param complete whether all newcomers are among them
   */
  record Fetch(Optional<String> condition, boolean complete) {}

  /** The newcomers and the old rows that share their cells, for a sink that replaces rows. */
  Fetch withNeighbours() {
    return fetch(Stream.of(among(cell(), newcomers.cells())), true);
  }

  /**
   * The newcomers that certainly were never delivered, and no other row.
   *
   * @param loose whether the earlier run may have delivered rows that it did not count
   */
  Fetch exactly(boolean loose) throws SQLException {
    if (loose) {
      return fetch(Stream.of(), newcomers.cells().isEmpty());
    }
    List<Long> marks =
        newcomers.single().entrySet().stream()
            .map(cell -> cell.getKey() * Checksums.LIMIT + cell.getValue())
            .toList();
    String mark = "(%s) * %d.0 + %s".formatted(cell(), Checksums.LIMIT, checksums.checksum());
    Optional<String> single = among(mark, marks);
    if (single.isPresent()) {
      long[] found =
          scan.numbers(
              rows.and(settled(from)).and(single.get()),
              "COUNT(*)",
              "COUNT(DISTINCT " + cell() + ")");
      single = single.filter(test -> found[0] == marks.size() && found[1] == marks.size());
    }
    int known = newcomers.whole().size() + (single.isPresent() ? marks.size() : 0);
    return fetch(
        Stream.of(among(cell(), newcomers.whole()), single), known == newcomers.cells().size());
  }

  private Fetch fetch(Stream<Optional<String>> tests, boolean complete) {
    Optional<String> any =
        Stream.concat(tests, Stream.of(hasNewKey.filter(test -> lowestOfNewKeys() >= 0)))
            .flatMap(Optional::stream)
            .reduce((some, next) -> some + " OR " + next);
    return new Fetch(any.map(test -> "(" + settled(from) + ") AND (" + test + ")"), complete);
  }

  private int lowestOfNewKeys() {
    for (int band = 0; band < before.size(); band++) {
      if (ofNewKeys.get(band).count() > 0) {
        return band;
      }
    }
    return -1;
  }

  /** Where the lowest band with a newcomer starts, which for the NULLs is nowhere. */
  Optional<Floor> lowestNewcomer() {
    return Stream.concat(
            newcomers.cells().stream().map(cell -> cell / Band.CELLS),
            Stream.of(lowestOfNewKeys()).filter(band -> band >= 0))
        .min(Integer::compare)
        .map(band -> before.get(Math.max(0, band - 1)).next());
  }

  private static Optional<String> among(String value, Collection<? extends Number> numbers) {
    List<String> lists = new ArrayList<>();
    for (List<? extends Number> some : Iterables.partition(numbers, LONGEST_LIST)) {
      lists.add(
          some.stream()
              .map(String::valueOf)
              .collect(Collectors.joining(", ", value + " IN (", ")")));
    }
    return lists.stream().reduce((some, next) -> some + " OR " + next);
  }

  /** The count for the next run. Neighbouring bands with few rows become one. */
  Tally store(boolean loose, String layout, Map<String, String> samples) {
    List<Band> kept = new ArrayList<>();
    for (int band = 0; band < bands.size(); band++) {
      Band both = new Band(bands.get(band).next());
      both.add(bands.get(band));
      both.add(ofNewKeys.get(band));
      kept.add(both);
    }
    while (kept.size() > MOST_BANDS) {
      int least = 1;
      for (int band = 2; band < kept.size() - 1; band++) {
        least = pair(kept, band) < pair(kept, least) ? band : least;
      }
      Band lower = kept.remove(least);
      kept.get(least).add(lower);
    }
    return new Tally(
        checksums.basis(),
        kept.stream()
            .map(
                band ->
                    new Tally.Band(band.next().print(axis), band.next().inclusive(), band.store()))
            .toList(),
        top == null ? "" : top.toPlainString(),
        loose,
        layout,
        samples);
  }

  private static long pair(List<Band> bands, int lower) {
    return bands.get(lower).count() + bands.get(lower + 1).count();
  }
}
