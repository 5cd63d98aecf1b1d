package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Segment;
import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds where in a table's pages the wanted rows lie, at a cost that does not grow with the table.
 * It counts the visible rows that pass the filter on one page of each stretch. Where they crowd
 * into few stretches it looks again there, more closely, and in the end row by row.
 */
final class PageWeights {
  private static final int PROBES_PER_TASK = 256;
  private static final int MIN_PROBES = 1024;
  private static final int MAX_PROBES = 8192;

  /** With fewer stretches than this for each task, one more or less would be felt. */
  private static final int STRETCHES_PER_TASK = 32;

  private static final int MAX_PAGES_BY_ROW = 512;
  private static final int MAX_ROUNDS = 4;

  /** What a page is taken to hold when its stretch's probe found nothing. */
  private static final double UNSEEN_ROWS = 0.001;

  /** The filter stays out of WHERE, where it could turn each probe into a scan of an index. */
  private static final String PROBES =
      """
      SELECT %s
      FROM (SELECT ladle_place, format('(%%s,0)', ladle_page)::tid AS ladle_from,
          format('(%%s,0)', ladle_page + 1)::tid AS ladle_to
        FROM unnest('{%s}'::int8[]) WITH ORDINALITY AS p(ladle_page, ladle_place)) ladle_probe,
        LATERAL (SELECT %s count(*) FILTER (WHERE %s
          ) AS ladle_rows FROM %s WHERE ctid >= ladle_from AND ctid < ladle_to %s) ladle_found
      %s""";

  private record Stretch(long first, long pages, double rows) {}

  private final Connection connection;
  private final String filter;
  private final int budget;
  private final int enough;
  private final long tablePages;

  /** A survey of a table that has the given number of pages in all its leaves. */
  PageWeights(Connection connection, Optional<String> where, int tasks, long tablePages) {
    this.connection = connection;
    this.tablePages = tablePages;
    filter = where.orElse("true");
    budget = (int) Math.max(MIN_PROBES, Math.min(MAX_PROBES, (long) PROBES_PER_TASK * tasks));
    enough = (int) Math.min(budget, (long) STRETCHES_PER_TASK * tasks);
  }

  /**
   * The extents of one segment, weighted in rows.
   *
   * @param pages one more than its highest page number
   * @param stored its pages in all, which is more when it is read through a parent
   */
  List<Segment.Extent> extents(String from, long pages, long stored) throws SQLException {
    if (pages == 0) {
      return List.of(new Segment.Extent("'(0,0)'::tid", 0));
    }
    double share = (double) stored / tablePages;
    double wanted = enough * share;
    long probes = (long) Math.ceil(Math.max(wanted, (double) budget * pages / tablePages));
    List<Stretch> stretches = probe(from, List.of(new Stretch(0, pages, 0)), probes);
    for (int round = 1; round < MAX_ROUNDS; round++) {
      List<Stretch> near = nearRows(stretches);
      if (near.size() > stretches.size() / 2 || near.stream().allMatch(it -> it.pages() == 1)) {
        break;
      }
      stretches.removeAll(new HashSet<>(near));
      stretches.addAll(probe(from, near, probes));
      stretches.sort(Comparator.comparingLong(Stretch::first));
    }
    List<Stretch> hits = stretches.stream().filter(it -> it.rows() > 0).toList();
    if (!hits.isEmpty()
        && hits.size() < Math.min(wanted, MAX_PAGES_BY_ROW * share)
        && hits.stream().allMatch(it -> it.pages() == 1)) {
      return byRow(from, hits);
    }
    return stretches.stream()
        .map(
            it ->
                new Segment.Extent(
                    "'(" + it.first() + ",0)'::tid",
                    Math.max(it.rows(), (it.pages() - 1) * UNSEEN_ROWS)))
        .toList();
  }

  /** The stretches in which rows were found, and their neighbours. */
  private static List<Stretch> nearRows(List<Stretch> stretches) {
    int last = stretches.size() - 1;
    return IntStream.rangeClosed(0, last)
        .filter(
            i ->
                stretches.get(Math.max(i - 1, 0)).rows() > 0
                    || stretches.get(i).rows() > 0
                    || stretches.get(Math.min(i + 1, last)).rows() > 0)
        .mapToObj(stretches::get)
        .toList();
  }

  /** Cuts stretches into about so many, and weighs each by one of its pages. */
  private List<Stretch> probe(String from, List<Stretch> coarse, long probes) throws SQLException {
    long width = (coarse.stream().mapToLong(Stretch::pages).sum() + probes - 1) / probes;
    List<Stretch> fine = new ArrayList<>();
    for (Stretch stretch : coarse) {
      long end = stretch.first() + stretch.pages();
      for (long first = stretch.first(); first < end; first += width) {
        fine.add(new Stretch(first, Math.min(width, end - first), 0));
      }
    }
    // A fixed place in each stretch could fall in step with a pattern in the table.
    SplittableRandom random = new SplittableRandom(1);
    String pages =
        fine.stream()
            .map(it -> Long.toString(it.first() + random.nextLong(it.pages())))
            .collect(Collectors.joining(","));
    return Sql.rows(
        connection,
        PROBES.formatted("ladle_rows", pages, "", filter, from, "", "ORDER BY ladle_place"),
        row -> {
          Stretch it = fine.get(row.getRow() - 1);
          return new Stretch(it.first(), it.pages(), row.getDouble(1) * it.pages());
        });
  }

  /** An extent for each wanted row of the given pages. */
  private List<Segment.Extent> byRow(String from, List<Stretch> hits) throws SQLException {
    return Sql.rows(
        connection,
        PROBES.formatted(
            "ladle_ctid, ladle_rows",
            hits.stream().map(it -> Long.toString(it.first())).collect(Collectors.joining(",")),
            "ctid AS ladle_ctid,",
            filter,
            from,
            "GROUP BY 1",
            "WHERE ladle_rows > 0 ORDER BY ladle_ctid"),
        row -> new Segment.Extent("'" + row.getString(1) + "'::tid", row.getDouble(2)));
  }
}
