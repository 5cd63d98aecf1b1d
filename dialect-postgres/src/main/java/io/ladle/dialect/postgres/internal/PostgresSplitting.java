package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Segment;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Cuts tables by {@code ctid}, a row's page and its place there. */
final class PostgresSplitting implements Splitting {
  private static final int FIRST_WITH_RANGE_SCANS = 14;

  /** Above this size a sample takes whole pages, which is cheaper and less even. */
  private static final long ROW_SAMPLE_BYTES = 4L << 30;

  /** The table itself and all that inherit from it, except other sessions' temporary tables. */
  private static final String MEMBERS =
      """
      WITH RECURSIVE %s
      SELECT format('%%I.%%I', n.nspname, c.relname), c.oid = %s, c.relkind = 'p',
        coalesce(m.amname = 'heap', false),
        has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
        row_security_active(c.oid),
        pg_relation_size(c.oid) / current_setting('block_size')::int
      FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_am m ON m.oid = c.relam
      WHERE c.relpersistence <> 't'
      ORDER BY c.oid""";

  private record Member(
      String name,
      boolean root,
      boolean partitioned,
      boolean heap,
      boolean readable,
      boolean filtered,
      long pages) {}

  private final SqlSyntax syntax;

  PostgresSplitting(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public List<Segment> segments(
      Connection connection, Table table, Optional<String> where, int tasks)
      throws SQLException, UnavailableException {
    if (table.isView()) {
      throw new UnavailableException("a view has no storage of its own");
    }
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < FIRST_WITH_RANGE_SCANS) {
      throw new UnavailableException(
          "PostgreSQL "
              + version
              + " reads a whole table for each ctid range; 14 and later do not");
    }
    List<Member> members = members(connection, table);
    List<Member> leaves = members.stream().filter(member -> !member.partitioned()).toList();
    long pages = leaves.stream().mapToLong(Member::pages).sum();
    PageWeights weights = new PageWeights(connection, where, tasks, pages);

    // Only the parent applies its own grants and policies, answers to its name in a filter, and
    // prunes partitions. A ctid range of the parent is that range of each of its leaves.
    if (leaves.size() <= 1
        || where.isPresent()
        || members.stream().anyMatch(member -> member.filtered() || !member.readable())) {
      String from = syntax.quote(table.name());
      long longest = leaves.stream().mapToLong(Member::pages).max().orElse(0);
      return List.of(new Segment(from, "ctid", weights.extents(from, longest, pages)));
    }
    List<Segment> segments = new ArrayList<>();
    for (Member leaf : leaves) {
      String from = "ONLY " + leaf.name();
      segments.add(new Segment(from, "ctid", weights.extents(from, leaf.pages(), leaf.pages())));
    }
    return segments;
  }

  private List<Member> members(Connection connection, Table table)
      throws SQLException, UnavailableException {
    String root = Relations.oid(syntax, table.name()) + "::oid";
    List<Member> members =
        Sql.rows(
            connection,
            MEMBERS.formatted(Relations.tree(root), root),
            row ->
                new Member(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6),
                    row.getLong(7)));
    for (Member member : members) {
      if (!member.partitioned() && !member.heap()) {
        throw new UnavailableException(member.name() + " is not stored in PostgreSQL's own pages");
      }
      if (member.root() && !member.readable()) {
        throw new UnavailableException("reading ctid needs SELECT on the whole table");
      }
    }
    return members;
  }

  @Override
  public Optional<String> sample(Table table, double fraction) {
    if (table.isView() || table.kind().equals(PostgresCatalog.FOREIGN_TABLE)) {
      return Optional.empty();
    }
    return Optional.of(
        "%s TABLESAMPLE %s (%s) REPEATABLE (1)"
            .formatted(
                syntax.quote(table.name()),
                table.estimatedBytes() > ROW_SAMPLE_BYTES ? "SYSTEM" : "BERNOULLI",
                fraction * 100));
  }
}
