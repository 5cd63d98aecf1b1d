package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Maps;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Definitions.Declared;
import io.ladle.api.dialect.SourceDefinition;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Check;
import io.ladle.api.dialect.TableDefinition.Identity;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableDefinition.Reference;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans one table's {@link Completion}, and lists what it leaves out. The server is the judge of
 * what it can have: each part is tried on an empty table that only this session sees, if the
 * dialect has one.
 */
final class CompletionPlanner {

  private final Link link;
  private final Options options;
  private final List<String> warnings;
  private final TableName scratch;
  private final Optional<SourceDefinition> source;
  private final List<Completion.Step> steps = new ArrayList<>();
  private final Set<String> counting = new HashSet<>();
  private Set<String> present = Set.of();
  private boolean tries;

  /** Reads the source's definition, if the job asks for it. */
  CompletionPlanner(Link link, Options options, PlanContext context, List<String> warnings)
      throws IOException {
    this.link = link;
    this.options = options;
    this.warnings = warnings;
    scratch = new TableName(null, link.dialect().syntax().fold("ladle_" + context.runId() + "_t"));
    boolean full = options.get(JdbcSinkKeys.CREATE) == JdbcSinkKeys.Creation.FULL;
    boolean able = link.dialect().definitions().isPresent();
    source = full && able ? context.definition() : Optional.empty();
    if (full && source.isEmpty()) {
      omit(
          "defaults, identities, indexes, unique and foreign keys, and comments",
          able
              ? "the source has none, or does not tell them"
              : "the dialect " + link.dialect().name() + " makes none");
    }
  }

  /**
   * The key that decides a new column's type, by the input's names. Some databases compare and
   * limit a column of a unique or a foreign key as they do one of the primary key.
   */
  List<String> keyAround(String column, List<String> primaryKey) {
    if (source.isEmpty() || primaryKey.contains(column)) {
      return primaryKey;
    }
    Map<String, String> names = source.get().names();
    TableDefinition table = source.get().table();
    return Stream.concat(
            table.indexes().stream().filter(Index::unique).map(Index::columns),
            table.references().stream().map(Reference::columns))
        .filter(key -> names.keySet().containsAll(key))
        .map(key -> key.stream().map(own -> names.getOrDefault(own, "")).toList())
        .filter(key -> key.contains(column))
        .max(Comparator.comparingInt(List::size))
        .orElse(primaryKey);
  }

  /** A new column's type, with its source's collation within one dialect. */
  String collated(String column, String type) throws SQLException {
    if (source.isPresent() && source.get().table().dialect().equals(link.dialect().name())) {
      for (Attributes own : source.get().table().columns()) {
        if (column.equals(source.get().names().get(own.column())) && !own.collation().isEmpty()) {
          return dialect().collated(link.connection(), type, own.collation());
        }
      }
    }
    return type;
  }

  /** What follows a new column's type, in a database that makes its counter along with it. */
  String identity(String column, boolean required) {
    if (source.isEmpty() || !required) {
      return "";
    }
    for (Attributes own : source.get().table().columns()) {
      Identity identity = own.identity();
      if (identity != null
          && column.equals(source.get().names().get(own.column()))
          && !source.get().concealed().contains(own.column())) {
        Optional<String> same = dialect().identityClause(identity);
        Optional<String> clause =
            same.or(
                () ->
                    dialect()
                        .identityClause(new Identity(identity.next(), identity.step(), false)));
        if (clause.isPresent()) {
          counting.add(own.column());
          if (same.isEmpty()) {
            omit("GENERATED ALWAYS of \"" + column + "\"", "it is generated by default");
          }
          return " " + clause.get();
        }
      }
    }
    return "";
  }

  /** For a table with no rows, which keeps whatever it has. */
  Completion forEmpty(Table table, Target target, Schema input) throws SQLException {
    if (source.isEmpty()) {
      return Completion.NONE;
    }
    Map<String, String> matched;
    try {
      matched =
          ColumnNames.match(
              input.names(), target.columns().stream().map(TargetColumn::name).toList());
    } catch (IllegalArgumentException ambiguous) {
      // The layout reports it.
      return Completion.NONE;
    }
    Map<String, Declared> columns = new LinkedHashMap<>();
    for (Column column : input.columns()) {
      target.columns().stream()
          .filter(own -> own.name().equals(matched.get(column.name())))
          .filter(own -> own.fill() != TargetColumn.Fill.GENERATED)
          .forEach(
              own ->
                  columns.put(
                      column.name(),
                      new Declared(
                          column.withName(own.name()).withNullable(own.column().nullable()),
                          own.declaration())));
    }
    present = Completion.ids(dialect().read(link.connection(), table));
    return forNew(table.name(), columns, table.primaryKey());
  }

  /**
   * For a table that is yet to be made.
   *
   * @param columns its column for each of the input's
   */
  Completion forNew(TableName table, Map<String, Declared> columns, List<String> primaryKey)
      throws SQLException {
    if (source.isEmpty()) {
      return Completion.NONE;
    }
    TableDefinition own = source.get().table();
    CarriedDefinition carried = new CarriedDefinition(source.get(), link.dialect().name(), columns);
    Map<String, Declared> byName =
        Maps.uniqueIndex(columns.values(), declared -> declared.column().name());
    String creation =
        dialect().createScratch(scratch, link.definitions(columns.values(), primaryKey));
    tries = !creation.isEmpty() && attempt(List.of(creation)).worked();
    // MySQL writes the table again for a counter, indexes and all, but a counter needs one index.
    Map<Boolean, List<Attributes>> leadsKey =
        own.columns().stream()
            .collect(
                Collectors.partitioningBy(
                    column ->
                        primaryKey.indexOf(carried.names().getOrDefault(column.column(), ""))
                            == 0));
    addAll(table, leadsKey.getOrDefault(true, List.of()), carried, byName);
    for (Index index : own.indexes()) {
      Index made = carried.of(index);
      List<Declared> parts =
          made.columns().stream().map(name -> Objects.requireNonNull(byName.get(name))).toList();
      add(
          Completion.id(made),
          "the %s \"%s\"".formatted(index.unique() ? "unique key" : "index", index.name()),
          table,
          name -> dialect().index(name, made, parts));
    }
    addAll(table, leadsKey.getOrDefault(false, List.of()), carried, byName);
    for (Check check : own.checks()) {
      add(
          Completion.ofCheck(check.name()),
          "the constraint \"" + check.name() + "\"",
          table,
          name ->
              carried
                  .of(check)
                  .map(made -> Completer.constraint(link, name, made.name(), made.sql()))
                  .orElse(List.of()));
    }
    if (!own.comment().isEmpty()) {
      add(Completion.COMMENT, "the comment", table, name -> dialect().comment(name, own.comment()));
    }
    link.connection().rollback();
    List<Reference> references = references(own, carried);
    own.omitted().forEach(what -> omit(what, ""));
    return new Completion(steps, references, own.name().toString(), carried.names());
  }

  private void addAll(
      TableName table,
      List<Attributes> columns,
      CarriedDefinition carried,
      Map<String, Declared> byName)
      throws SQLException {
    for (Attributes column : columns) {
      Attributes rest =
          counting.contains(column.column())
              ? new Attributes(column.column(), null, null, column.onUpdate(), column.comment(), "")
              : column;
      Optional<Attributes> made = carried.of(rest).filter(found -> !found.isPlain());
      if (made.isEmpty()) {
        continue;
      }
      String name = made.get().column();
      Declared declared = Objects.requireNonNull(byName.get(name));
      if (!present.contains(Completion.ofColumn(name))) {
        add(
            table,
            declared,
            made.get(),
            carried.keepsValues(column.column()),
            carried.sameDialect());
      }
      if (dialect().commentsApart() && !column.comment().isEmpty()) {
        Attributes comment = new Attributes(name, null, null, "", column.comment(), "");
        add(
            Completion.ofComment(name),
            "the comment of \"" + name + "\"",
            table,
            subject -> dialect().attributes(subject, declared, comment));
      }
    }
  }

  /** Tries each attribute by itself, so that one which is refused does not cost the others. */
  private void add(
      TableName table, Declared column, Attributes all, boolean keepsValues, boolean sameDialect)
      throws SQLException {
    String name = all.column();
    List<String> kept = new ArrayList<>();
    Attributes fill = new Attributes(name, all.byDefault(), all.identity(), "", "", "");
    OptionalInt fills =
        firstWay(all.identity() == null ? "default" : "identity", column, fill, keepsValues, kept);
    Attributes update = new Attributes(name, null, null, all.onUpdate(), "", "");
    boolean updates = firstWay("ON UPDATE", column, update, sameDialect, kept).isPresent();
    Attributes comment = new Attributes(name, null, null, "", all.comment(), "");
    boolean comments =
        !dialect().commentsApart() && firstWay("comment", column, comment, true, kept).isPresent();
    Attributes made =
        new Attributes(
            name,
            fills.isPresent() ? all.byDefault() : null,
            fills.isPresent() ? all.identity() : null,
            updates ? all.onUpdate() : "",
            comments ? all.comment() : "",
            "");
    if (!made.isPlain()) {
      steps.add(
          new Completion.Step(
              Completion.ofColumn(name),
              "the %s of \"%s\"".formatted(String.join(" and ", kept), name),
              dialect().attributes(table, column, made).stream().skip(fills.orElse(0)).toList()));
    }
  }

  private OptionalInt firstWay(
      String noun, Declared column, Attributes one, boolean possible, List<String> kept)
      throws SQLException {
    if (one.isPlain()) {
      return OptionalInt.empty();
    }
    OptionalInt first =
        firstWay(
            "the %s of \"%s\"".formatted(noun, one.column()),
            possible ? dialect().attributes(scratch, column, one) : List.of());
    first.ifPresent(way -> kept.add(noun));
    return first;
  }

  private void add(String id, String what, TableName table, Function<TableName, List<String>> ways)
      throws SQLException {
    if (!present.contains(id)) {
      firstWay(what, ways.apply(scratch))
          .ifPresent(
              first ->
                  steps.add(
                      new Completion.Step(
                          id, what, ways.apply(table).stream().skip(first).toList())));
    }
  }

  /** The number of the first way that the server may take. It warns if there is none. */
  private OptionalInt firstWay(String what, List<String> ways) throws SQLException {
    if (!tries && !ways.isEmpty()) {
      return OptionalInt.of(0);
    }
    Alternatives.Outcome outcome = attempt(ways);
    if (outcome.worked()) {
      return OptionalInt.of(outcome.failed());
    }
    if (outcome.error().filter(dialect()::isLimitOfScratch).isPresent()) {
      return OptionalInt.of(0);
    }
    omit(what, outcome.reason().replace(scratch.name(), options.get(JdbcSinkKeys.TABLE)));
    return OptionalInt.empty();
  }

  private Alternatives.Outcome attempt(List<String> ways) throws SQLException {
    return new Alternatives(link, error -> true).run(ways);
  }

  /** Whether a job of many tables has a key's parent shows only once all are planned. */
  private List<Reference> references(TableDefinition own, CarriedDefinition carried) {
    List<Reference> references = new ArrayList<>();
    for (Reference key : own.references()) {
      String what = Completion.describe(key);
      Optional<Reference> made = carried.of(key);
      if (made.isEmpty()) {
        omit(what, "the job leaves out or conceals one of its columns");
      } else if (!options.get(JdbcSinkKeys.ONE_OF_MANY) && !key.parent().equals(own.name())) {
        omit(what, Completer.uncopied(key));
      } else if (!key.validated() && !dialect().hasUnvalidatedKeys()) {
        omit(what, "it is not validated");
      } else {
        references.add(made.get());
        if (!made.get().sql().equals(key.sql()) && !key.sql().equals(key.actions())) {
          omit("all but the actions in \"" + key.sql() + "\" of " + what, "");
        }
      }
    }
    return references;
  }

  private void omit(String what, String why) {
    warnings.add(Completion.omission(what, why));
  }

  private Definitions dialect() {
    return link.dialect().definitions().orElseThrow();
  }
}
