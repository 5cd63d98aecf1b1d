package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Segment;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Offers ROWID ranges: one segment for a table or for each of its leaf partitions. The extents say
 * where rows can be, and a sample of blocks says where they are, since an extent may be empty or
 * hold nothing that the job's filter keeps. In a bigfile tablespace, whose extents do not spell
 * ROWIDs, all bounds come from the sample.
 */
final class RowidSplitting implements Splitting {
  private static final String OBJECTS =
      """
      SELECT object_type, subobject_name, data_object_id FROM dba_objects
      WHERE owner = ? AND object_name = ?
        AND object_type IN ('TABLE', 'TABLE PARTITION', 'TABLE SUBPARTITION')
      ORDER BY object_id""";
  private static final String EXTENTS =
      """
      SELECT o.data_object_id, e.relative_fno, e.block_id, e.blocks, s.bigfile
      FROM dba_extents e
      JOIN dba_objects o ON o.owner = e.owner AND o.object_name = e.segment_name
        AND o.object_type = e.segment_type
        AND (o.subobject_name = e.partition_name OR e.partition_name IS NULL)
      JOIN dba_tablespaces s ON s.tablespace_name = e.tablespace_name
      WHERE e.owner = ? AND e.segment_name = ?
        AND e.segment_type IN ('TABLE', 'TABLE PARTITION', 'TABLE SUBPARTITION')""";

  private static final int CUTS_PER_TASK = 64;
  private static final int SAMPLED_BLOCKS_PER_TASK = 1024;
  private static final int MAX_SAMPLED_BLOCKS = 32 * 1024;

  /** A filter whose rows lie in a smaller share of the blocks is better served by an index. */
  private static final double LEAST_SHARE_TO_SCAN = 0.05;

  private static final BigDecimal LEAST_PERCENT = new BigDecimal("0.000001");
  private static final BigDecimal GREATEST_PERCENT = new BigDecimal("99.999999");

  private record Part(String type, String name, long object) {}

  private record Extent(Rowid start, long blocks, boolean bigfile) {}

  private final OracleSyntax syntax;

  RowidSplitting(OracleSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public List<Segment> segments(
      Connection connection, Table table, Optional<String> where, int tasks)
      throws SQLException, UnavailableException {
    Optional<String> refusal = TableKind.of(table).whyNoRowids();
    if (refusal.isPresent()) {
      throw new UnavailableException(refusal.get());
    }
    List<Part> parts =
        fromDictionary(
            connection,
            OBJECTS,
            table,
            row -> new Part(row.getString(1), row.getString(2), row.getLong(3)));
    List<Extent> extents =
        fromDictionary(
            connection,
            EXTENTS,
            table,
            row ->
                new Extent(
                    new Rowid(row.getLong(1), row.getLong(2), row.getLong(3), 0),
                    row.getLong(4),
                    "YES".equals(row.getString(5))));
    long blocks = extents.stream().mapToLong(Extent::blocks).sum();
    double wanted =
        Math.min(
            (double) blocks,
            Math.min(MAX_SAMPLED_BLOCKS, (double) tasks * SAMPLED_BLOCKS_PER_TASK));
    List<Map.Entry<Rowid, Long>> sample =
        blocks == 0 ? List.of() : rowsByBlock(connection, table, where, wanted / blocks);
    NavigableMap<Rowid, Double> weights =
        weigh(extents, blocks, sample, (long) tasks * CUTS_PER_TASK);
    // Through an index, each task would visit all the rows that pass the filter, to keep its share.
    boolean scans = where.isEmpty() || sample.size() >= wanted * LEAST_SHARE_TO_SCAN;
    String hint = scans ? noIndex(table) : "";
    List<Segment> segments = new ArrayList<>();
    for (Part part : leaves(parts)) {
      List<Segment.Extent> stretches = new ArrayList<>();
      weights
          .subMap(new Rowid(part.object(), 0, 0, 0), new Rowid(part.object() + 1, 0, 0, 0))
          .forEach((start, weight) -> stretches.add(new Segment.Extent(start.sql(), weight)));
      segments.add(new Segment(from(table, part), "ROWID", stretches, hint));
    }
    return segments;
  }

  /** A hint is a comment, which a name must not end. */
  private String noIndex(Table table) {
    String name = syntax.quote(table.name().name());
    return name.contains("*/") ? "" : "/*+ NO_INDEX(" + name + ") */";
  }

  private static <T> List<T> fromDictionary(
      Connection connection, String query, Table table, Sql.RowMapper<T> reader)
      throws SQLException, UnavailableException {
    String owner = Objects.requireNonNull(table.name().schema());
    try {
      return Sql.rows(connection, query, reader, owner, table.name().name());
    } catch (SQLException e) {
      if (OracleErrors.isDenied(e)) {
        throw new UnavailableException(
            "the account cannot read DBA_EXTENTS, DBA_OBJECTS and DBA_TABLESPACES, which"
                + " SELECT_CATALOG_ROLE allows");
      }
      throw e;
    }
  }

  /** The parts that hold rows. One that shows no extents is still read: its file may be offline. */
  private static List<Part> leaves(List<Part> parts) throws UnavailableException {
    for (String type : List.of("TABLE SUBPARTITION", "TABLE PARTITION", "TABLE")) {
      List<Part> level = parts.stream().filter(part -> part.type().equals(type)).toList();
      if (!level.isEmpty()) {
        return level;
      }
    }
    throw new UnavailableException("DBA_OBJECTS does not list the table");
  }

  private String from(Table table, Part part) {
    String name = syntax.quote(table.name());
    return switch (part.type()) {
      case "TABLE SUBPARTITION" -> name + " SUBPARTITION (" + syntax.quote(part.name()) + ")";
      case "TABLE PARTITION" -> name + " PARTITION (" + syntax.quote(part.name()) + ")";
      default -> name;
    };
  }

  /** The sampled rows at each address. The extents weigh one row in all, for an empty sample. */
  private static NavigableMap<Rowid, Double> weigh(
      List<Extent> extents, long blocks, List<Map.Entry<Rowid, Long>> sample, long cuts) {
    NavigableMap<Rowid, Double> weights = new TreeMap<>();
    long step = Math.max(1, blocks / cuts);
    for (Extent extent : extents) {
      for (long done = 0; done < extent.blocks() && !extent.bigfile(); done += step) {
        double share = (double) Math.min(step, extent.blocks() - done) / blocks;
        weights.put(extent.start().plusBlocks(done), share);
      }
    }
    for (Map.Entry<Rowid, Long> block : sample) {
      // Where the rows fill few blocks, cut inside them too.
      long rows = block.getValue();
      long pieces = Math.min(rows, Math.max(1, cuts / sample.size()));
      for (long piece = 0; piece < pieces; piece++) {
        long first = rows * piece / pieces;
        long next = rows * (piece + 1) / pieces;
        weights.merge(block.getKey().atSlot(first), (double) (next - first), Double::sum);
      }
    }
    return weights;
  }

  private List<Map.Entry<Rowid, Long>> rowsByBlock(
      Connection connection, Table table, Optional<String> where, double fraction)
      throws SQLException {
    String block = "SUBSTR(ROWIDTOCHAR(ROWID), 1, " + Rowid.BLOCK_DIGITS + ")";
    String from = syntax.quote(table.name());
    if (fraction < 1) {
      from += " SAMPLE BLOCK (" + percent(fraction) + ")";
    }
    String filter = where.map(condition -> " WHERE (" + condition + "\n)").orElse("");
    return Sql.rows(
        connection,
        "SELECT " + block + ", COUNT(*) FROM " + from + filter + " GROUP BY " + block,
        row -> Map.entry(Rowid.ofBlock(row.getString(1)), row.getLong(2)));
  }

  /** By row and not by block, as neighbouring rows tend to have neighbouring keys. */
  @Override
  public Optional<String> sample(Table table, double fraction) {
    return TableKind.of(table).canBeSampled()
        ? Optional.of(syntax.quote(table.name()) + " SAMPLE (" + percent(fraction) + ")")
        : Optional.empty();
  }

  private static String percent(double fraction) {
    return BigDecimal.valueOf(fraction)
        .movePointRight(2)
        .setScale(LEAST_PERCENT.scale(), RoundingMode.CEILING)
        .max(LEAST_PERCENT)
        .min(GREATEST_PERCENT)
        .stripTrailingZeros()
        .toPlainString();
  }
}
