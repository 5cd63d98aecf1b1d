package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.data.Excerpts;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.api.table.TableReferences;
import io.ladle.internal.jdbc.ReadTables;
import io.ladle.internal.jdbc.TableNames;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A job's {@code before} and {@code after}, in their order. A statement that the database cannot
 * run in a transaction runs outside the load's, and so do all that are further from the rows than
 * it.
 */
final class UserStatements {

  private static final Pattern EXCLUSIVE =
      Pattern.compile(
          "(?is)\\s*(truncate|(drop|alter|rename|lock|optimize)\\s+tables?)\\s+(table\\s+)?(if\\s+exists\\s+)?(only\\s+)?(?<table>(\"[^\"]*\"|`[^`]*`|[^\\s,;])+)");

  private final Link link;
  private final List<String> before;
  private final List<String> after;
  private final int firstWithin;
  private final int firstBehind;

  /**
   * Gathers the statements.
   *
   * @param tables the keys of each target. A statement that several have runs once
   */
  UserStatements(Link link, List<Options> tables) {
    this.link = link;
    before = merge(tables, JdbcSinkKeys.BEFORE);
    after = merge(tables, JdbcSinkKeys.AFTER);
    firstWithin = before.size() - leadingWithin(Lists.reverse(before));
    firstBehind = leadingWithin(after);
  }

  static UserStatements ofPlanned(Link link, List<Planned<LoadPlan>> tables) {
    return new UserStatements(link, tables.stream().map(Planned::options).toList());
  }

  static UserStatements of(Link link, List<Staged<LoadPlan, LoadReceipt>> tables) {
    return new UserStatements(link, tables.stream().map(Staged::options).toList());
  }

  /** The two keys for one of many targets, with its quoted names for the references to a table. */
  static Map<String, Object> filledIn(Options template, Link link, TableName target) {
    Map<String, Object> keys = new HashMap<>();
    for (Option<List<String>> key : List.of(JdbcSinkKeys.BEFORE, JdbcSinkKeys.AFTER)) {
      keys.put(
          key.name(),
          template.get(key).stream()
              .map(sql -> TableReferences.fill(sql, target, link::quote))
              .toList());
    }
    return keys;
  }

  /** Every table's first statement, then every table's second, and so on. */
  private static List<String> merge(List<Options> tables, Option<List<String>> key) {
    SetMultimap<Integer, String> byPlace = MultimapBuilder.treeKeys().linkedHashSetValues().build();
    for (Options table : tables) {
      List<String> own = table.get(key);
      IntStream.range(0, own.size()).forEach(place -> byPlace.put(place, own.get(place)));
    }
    return List.copyOf(byPlace.values());
  }

  private int leadingWithin(List<String> statements) {
    return (int)
        statements.stream().takeWhile(sql -> link.sql().withinTransaction(sql).isPresent()).count();
  }

  boolean anyOutside() {
    return firstWithin > 0 || firstBehind < after.size();
  }

  /** The source holds its snapshot until the job ends, so some statements would wait for ever. */
  void refuseWaitForSource(Options options, PlanContext context) throws SQLException {
    if (!ReadTables.shareDatabase(context.inputs(), options)) {
      return;
    }
    for (Option<List<String>> key : List.of(JdbcSinkKeys.BEFORE, JdbcSinkKeys.AFTER)) {
      for (String sql : options.get(key)) {
        Matcher exclusive = EXCLUSIVE.matcher(sql);
        if (exclusive.lookingAt() && isRead(exclusive.group("table"), options, context)) {
          throw context.invalid(
              key.name(),
              "%s would wait for the snapshot of the job's own source, which lasts until the job ends; run it apart from the job"
                  .formatted(Excerpts.quote(sql)));
        }
      }
    }
  }

  private boolean isRead(String written, Options options, PlanContext context) throws SQLException {
    TableName table;
    try {
      table = link.resolve(new TableNames(link.dialect()).parse(written));
    } catch (IllegalArgumentException | LadleException noName) {
      return false;
    }
    return options.find(JdbcSinkKeys.SOURCE).equals(Optional.of(table.toString()))
        || ReadTables.include(context.inputs(), options, link.dialect().syntax(), table);
  }

  /** What the plan says. */
  Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    if (firstWithin > 0) {
      facts.put("before", "outside the transaction: " + String.join("; ", ahead()));
    }
    if (firstBehind < after.size()) {
      facts.put("after", "outside the transaction: " + String.join("; ", behind()));
    }
    return facts;
  }

  private List<String> ahead() {
    return before.subList(0, firstWithin);
  }

  private List<String> behind() {
    return after.subList(firstBehind, after.size());
  }

  /** Before the load's transaction. */
  void runAhead() throws SQLException {
    runOutside(JdbcSinkKeys.BEFORE, ahead());
  }

  /** In the load's transaction, before any row changes. */
  void runBefore() throws SQLException {
    runWithin(JdbcSinkKeys.BEFORE, before.subList(firstWithin, before.size()));
  }

  /** In the load's transaction, once all rows are written. */
  void runAfter(PublishContext context) throws IOException, SQLException {
    runWithin(JdbcSinkKeys.AFTER, after.subList(0, firstBehind));
    if (!behind().isEmpty()) {
      context.leaveUndone(
          Optional.of(
              "these statements of \"after\" may not have run: " + String.join("; ", behind())));
    }
  }

  /** Once the load's transaction has committed. */
  void runBehind(PublishContext context) throws IOException, SQLException {
    if (!behind().isEmpty()) {
      runOutside(JdbcSinkKeys.AFTER, behind());
      context.leaveUndone(Optional.empty());
    }
  }

  private void runWithin(Option<?> key, List<String> statements) throws SQLException {
    for (String sql : statements) {
      run(key, sql, link.sql().withinTransaction(sql).orElseThrow());
    }
  }

  private void runOutside(Option<?> key, List<String> statements) throws SQLException {
    if (statements.isEmpty()) {
      return;
    }
    link.connection().commit();
    link.connection().setAutoCommit(true);
    for (String sql : statements) {
      run(key, sql, sql);
    }
    link.connection().setAutoCommit(false);
  }

  /** Its fault must not be taken for a row's. */
  private void run(Option<?> key, String written, String sql) throws SQLException {
    try {
      link.execute(sql);
    } catch (SQLException e) {
      if (link.dialect().connector().isTransient(e)) {
        throw e;
      }
      link.recover();
      throw new LadleException(
          "the statement %s in \"%s\" failed: %s"
              .formatted(Excerpts.quote(written), key.name(), e.getMessage()),
          e);
    }
  }
}
