package io.ladle.api.table;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.TableChoice;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Suggestions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A source's key {@code tables}, and the tables that it picks. */
public final class TablePatterns {
  private static final Option<List<String>> INCLUDE =
      Option.textList("include", "The tables to read, by name or by a pattern with * and ?.")
          .orElse(List.of("*"));
  private static final Option<List<String>> EXCLUDE =
      Option.textList("exclude", "The tables to leave out, by name or by pattern.")
          .orElse(List.of());

  public static final Option<Options> KEY =
      Option.group(
          "tables",
          "Reads many tables in one job. The sink names each target with ${table}. Under tables.each, a table can have keys of its own.",
          List.of(INCLUDE, EXCLUDE));

  /**
   * A table that might be picked.
   *
   * @param name its name
   * @param spellings each way in which a job may write it exactly
   * @param inDefaultSchema whether a pattern with no schema means it
   * @param ordinary whether a pattern picks it, where otherwise only its name does
   */
  public record Candidate(
      TableName name, List<String> spellings, boolean inDefaultSchema, boolean ordinary) {
    /** A table of a system that has no schemas, and one way to write a name. */
    public static Candidate of(String name) {
      return new Candidate(new TableName(null, name), List.of(name), true, true);
    }

    /** As one of a job's own tables, which a pattern means even if it is a view. */
    private Candidate loosened(boolean anySchema) {
      return new Candidate(name, spellings, inDefaultSchema || anySchema, true);
    }

    private boolean matches(String pattern) {
      String bare = lower(name.name());
      return (inDefaultSchema && bare.matches(glob(pattern)))
          || (pattern.contains(".") && lower(name.toString()).matches(glob(pattern)));
    }
  }

  private TablePatterns() {}

  /**
   * The candidates that the key picks, in their order. Each entry of {@code include} must pick one.
   */
  public static List<TableName> pick(
      Options source, List<Candidate> candidates, PlanContext context) {
    Options keys = source.get(KEY);
    Set<Candidate> picked = new HashSet<>();
    for (String entry : keys.get(INCLUDE)) {
      List<Candidate> found = meant(entry.strip(), candidates);
      if (found.isEmpty()) {
        throw context.invalid(
            "tables.include", "no table matches " + withAdvice(entry, candidates));
      }
      picked.addAll(found);
    }
    keys.get(EXCLUDE).forEach(entry -> meant(entry.strip(), candidates).forEach(picked::remove));
    if (picked.isEmpty()) {
      throw context.invalid("tables.exclude", "leaves no table to read");
    }
    return candidates.stream().filter(picked::contains).map(Candidate::name).toList();
  }

  /** The tables that the key picks, each with its own keys, and with whether this run takes it. */
  public static List<JobTable> select(
      Options source, List<Candidate> candidates, PlanContext context) {
    Set<TableName> picked = Set.copyOf(pick(source, candidates, context));
    return choose(
        source,
        candidates.stream().filter(candidate -> picked.contains(candidate.name())).toList(),
        context);
  }

  /** As {@link #select}, for tables that have been picked already. */
  public static List<JobTable> choose(Options source, List<Candidate> picked, PlanContext context) {
    TableChoice choice = context.tableChoice();
    Set<Candidate> taken = new HashSet<>(choice.only().isEmpty() ? picked : List.of());
    for (String entry : choice.only()) {
      taken.addAll(among(picked, entry, fault -> new InvalidJobException("--only", fault)));
    }
    Map<Candidate, String> entries = new HashMap<>();
    for (String entry :
        choice.each().keySet().stream()
            .sorted(Comparator.comparing(TablePatterns::isWild))
            .toList()) {
      String key = "tables.each." + entry;
      for (Candidate table : among(picked, entry, fault -> context.invalid(key, fault))) {
        String rival = entries.putIfAbsent(table, entry);
        if (rival != null && isWild(rival) == isWild(entry)) {
          throw context.invalid(
              key,
              "means %s, as \"%s\" does; give that table one entry under its name"
                  .formatted(table.name(), rival));
        }
      }
    }
    List<JobTable> tables = new ArrayList<>();
    for (Candidate table : picked) {
      Optional<String> entry = Optional.ofNullable(entries.get(table));
      tables.add(
          new JobTable(
              table.name(),
              entry.map(choice.each()::get).orElse(source),
              entry,
              taken.contains(table)));
    }
    return tables;
  }

  /** A bare name also means a table of another schema, if the job has no other of that name. */
  private static List<Candidate> among(
      List<Candidate> picked, String entry, Function<String, InvalidJobException> refusal) {
    List<Candidate> found =
        meant(entry.strip(), picked.stream().map(table -> table.loosened(false)).toList());
    if (found.isEmpty()) {
      found = meant(entry.strip(), picked.stream().map(table -> table.loosened(true)).toList());
    }
    if (found.isEmpty()) {
      throw refusal.apply("none of the job's tables matches " + withAdvice(entry, picked));
    }
    List<TableName> names = found.stream().map(Candidate::name).toList();
    if (names.size() > 1 && !isWild(entry)) {
      throw refusal.apply(
          "\"%s\" could mean %s or %s; name one".formatted(entry, names.get(0), names.get(1)));
    }
    return picked.stream().filter(table -> names.contains(table.name())).toList();
  }

  private static String withAdvice(String entry, List<Candidate> candidates) {
    List<String> names =
        candidates.stream().map(candidate -> candidate.spellings().get(0)).toList();
    return '"'
        + entry
        + '"'
        + Suggestions.closest(entry, names).map(name -> "; did you mean " + name + "?").orElse("");
  }

  private static boolean isWild(String entry) {
    return entry.contains("*") || entry.contains("?");
  }

  /** An exact name comes before one in another letter case, and before a pattern. */
  private static List<Candidate> meant(String entry, List<Candidate> candidates) {
    List<Candidate> exact =
        candidates.stream().filter(candidate -> candidate.spellings().contains(entry)).toList();
    boolean wild = isWild(entry);
    return exact.isEmpty()
        ? candidates.stream()
            .filter(candidate -> (candidate.ordinary() || !wild) && candidate.matches(entry))
            .toList()
        : exact;
  }

  /** Only * and ? have a meaning. */
  private static String glob(String pattern) {
    return "(?s)" + Pattern.quote(lower(pattern)).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
