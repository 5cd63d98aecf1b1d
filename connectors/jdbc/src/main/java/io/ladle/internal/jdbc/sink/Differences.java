package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes those of a mirror's staged rows that its target lacks, or has with other values. */
record Differences(Link link, StagingLayout layout, Staging staging) {

  /**
   * Applies the rows of a query, which gives each key once, and counts those that it wrote.
   *
   * @param rows how many there are
   */
  long apply(Load load, String query, long rows) throws SQLException {
    // An update may free a unique value for a new row, or else reference one.
    boolean insertsFirst =
        ForeignKey.from(link, load.table()).stream().anyMatch(ForeignKey::isLoop);
    long written = insertsFirst ? insert(load, query) : update(load, query);
    if (written < rows) {
      written += insertsFirst ? update(load, query) : insert(load, query);
    }
    return written;
  }

  private long insert(Load load, String query) throws SQLException {
    Load keys = new Load(load.table(), false, load.key(), load.key());
    LoadSql sql = link.sql();
    return link.execute(
        sql.insert(
            load,
            "SELECT %s FROM (%s) s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                .formatted(
                    sql.each(load.fields(), "s.%s", ", "),
                    query,
                    link.quote(load.table()),
                    sql.keysMatch(keys))));
  }

  /** A key that the collation takes for the same gets its new spelling too. */
  long update(Load load, String query) throws SQLException {
    LoadSql sql = link.sql();
    List<Load.Field> values = new ArrayList<>(load.values());
    load.key().stream()
        .filter(field -> field.column().updatable() && sql.exactKey(field).isPresent())
        .forEach(values::add);
    if (values.isEmpty()) {
      return 0;
    }
    String changed =
        "SELECT %s FROM (%s) s JOIN %s t ON %s WHERE %s"
            .formatted(
                sql.each(load.fields(), "s.%s", ", "),
                query,
                link.quote(load.table()),
                sql.keysMatch(load),
                values.stream().map(sql::differs).collect(Collectors.joining(" OR ")));
    values.addAll(load.key());
    return link.execute(sql.update(new Load(load.table(), false, values, load.key()), changed));
  }

  /**
   * For a table with no key: inserts as many copies of each row as it lacks.
   *
   * @param all the condition for all the run's rows
   * @param some that for the ones to apply now
   */
  long insertLacking(Load load, String all, String some) throws SQLException {
    LoadSql sql = link.sql();
    String fields = sql.names(load.fields());
    Optional<String> digest = sql.rowDigest(load.fields());
    if (digest.isEmpty()) {
      return link.execute(sql.insert(load, staging.select(link, fields, some)));
    }
    String place = link.quote(staging.attempt()) + ", " + link.quote(staging.position());
    String numbered =
        "%1$s, %2$s, %3$s AS ladle_digest, ROW_NUMBER() OVER (PARTITION BY %3$s ORDER BY %2$s) AS ladle_copy"
            .formatted(fields, place, digest.get());
    String query =
        ("SELECT %s FROM (%s) s LEFT JOIN (SELECT ladle_digest, COUNT(*) AS ladle_copies"
                + " FROM (SELECT %s AS ladle_digest FROM %s) d GROUP BY ladle_digest) t"
                + " ON t.ladle_digest = s.ladle_digest"
                + " WHERE ladle_copy > COALESCE(ladle_copies, 0) AND (%s)")
            .formatted(
                fields,
                staging.select(link, numbered, all),
                digest.get(),
                link.quote(load.table()),
                some);
    return link.execute(sql.insert(load, query));
  }

  /** Throws if the rows cannot all be in the target, because two have one key. */
  void requireDistinct(String condition) throws SQLException {
    String key = link.sql().names(layout.load().key());
    String repeated =
        "SELECT COUNT(*) FROM (%s GROUP BY %s HAVING COUNT(*) > 1) s"
            .formatted(staging.select(link, "1 AS ladle_one", condition), key);
    long keys = link.numbers(repeated)[0];
    if (keys > 0) {
      throw new LadleException(
          "cannot load %s: the input repeats %d values of the key %s, so the table cannot equal it; name a \"key\" that tells its rows apart, or use the mode upsert, which keeps the last of each"
              .formatted(layout.load().table(), keys, key));
    }
  }
}
