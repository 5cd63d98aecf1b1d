package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.OrderedSource;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.spec.Literals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code jdbc} source that Hadoop's {@link DBConfiguration} describes. */
public final class DbInput extends ProgramInput {

  private static final Logger LOG = LoggerFactory.getLogger(DbInput.class);
  private static final String ORDER_BY = "orderBy";
  private static final String SPLIT = "split";
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$#]*|\"[^\"]+\"|`[^`]+`)";
  private static final Pattern TABLE = Pattern.compile(NAME + "(?:\\." + NAME + ")?");
  private static final Pattern TERM =
      Pattern.compile("(?i)(?:" + NAME + "\\.)?(" + NAME + ")(\\s+(?:asc|desc))?");

  /** A clause that ends the statement, and so lies in no parentheses that it did not open. */
  private static final Pattern LAST_ORDER =
      Pattern.compile("(?is).*\\border\\s+by\\s+((?:[^()]|\\([^()]*\\))*+)");

  /** A {@code jdbc} part with what {@code DBConfiguration.configureDB} was given. */
  static Map<String, Object> connection(JobProperties properties) {
    Map<String, Object> keys = new LinkedHashMap<>(Map.of("type", "jdbc"));
    properties.get(DBConfiguration.URL_PROPERTY).ifPresent(url -> keys.put("url", url));
    properties.get(DBConfiguration.USERNAME_PROPERTY).ifPresent(user -> keys.put("user", user));
    properties.get(DBConfiguration.PASSWORD_PROPERTY).ifPresent(word -> keys.put("password", word));
    return keys;
  }

  @Override
  Map<String, Object> keys(JobProperties properties) {
    Configuration hadoop = properties.hadoop();
    DBConfiguration given = new DBConfiguration(hadoop);
    Map<String, Object> keys = connection(properties);
    if (given.getInputQuery() != null) {
      keys.put("query", given.getInputQuery());
      return keys;
    }
    if (given.getInputTableName() == null) {
      throw unset();
    }
    String table = given.getInputTableName().strip();
    String fields = hadoop.get(DBConfiguration.INPUT_FIELD_NAMES_PROPERTY, "").strip();
    Optional<String> where = Optional.ofNullable(given.getInputConditions());
    Optional<String> order =
        Optional.ofNullable(given.getInputOrderBy()).filter(terms -> !terms.isBlank());
    boolean all = fields.isEmpty() || fields.equals("*");
    boolean named = list(fields).stream().allMatch(field -> field.matches(NAME));
    if (TABLE.matcher(table).matches()
        && (all || named)
        && order.map(terms -> columns(terms).isPresent()).orElse(true)) {
      keys.put("table", table);
      if (!all) {
        keys.put("columns", list(fields));
      }
      where.ifPresent(condition -> keys.put("where", condition));
      order.flatMap(DbInput::columns).ifPresent(terms -> keys.put(ORDER_BY, terms));
    } else {
      // Hadoop pastes each argument into its SQL, so programs pass expressions and joins too.
      keys.put(
          "query",
          "SELECT %s FROM %s%s%s"
              .formatted(
                  all ? "*" : fields,
                  table,
                  where.map(condition -> " WHERE (" + condition + ")").orElse(""),
                  order.map(terms -> " ORDER BY " + terms).orElse("")));
    }
    return keys;
  }

  /** The terms of an order without their tables' names, if each is a column. */
  private static Optional<List<String>> columns(String order) {
    List<Matcher> terms = list(order).stream().map(TERM::matcher).toList();
    return terms.stream().allMatch(Matcher::matches)
        ? Optional.of(terms.stream().map(term -> term.replaceFirst("$1$2")).toList())
        : Optional.empty();
  }

  @Override
  JobPlan plan(EndpointJob endpointJob, Map<String, Object> given, Optional<String> tasks)
      throws IOException {
    JobSpec.Part checked = parse(endpointJob, given, tasks).source();
    Map<String, Object> keys = Literals.plain(checked);
    // What is added here gives way if the source refuses it. What the program has set does not.
    Set<String> added = new HashSet<>();
    if (!keys.containsKey(SPLIT) && !source(endpointJob).splitsInOrder(checked.options())) {
      keys.put(SPLIT, Map.of("strategy", "paging"));
      added.add(SPLIT);
    }
    if (keys.get("query") instanceof String query && !keys.containsKey(ORDER_BY)) {
      added.add(ORDER_BY);
      Matcher order = LAST_ORDER.matcher(query.strip().replaceFirst("\\s*;$", ""));
      if (order.matches()) {
        columns(order.group(1))
            .ifPresentOrElse(terms -> keys.put(ORDER_BY, terms), DbInput::warnOfOrder);
      }
    }
    while (true) {
      try {
        return super.plan(endpointJob, keys, tasks);
      } catch (InvalidJobException refused) {
        Problem fault = refused.problems().get(0);
        if (fault.path().equals("$.source.orderBy")
            && added.contains(ORDER_BY)
            && keys.remove(ORDER_BY) != null) {
          warnOfOrder();
        } else if (fault.path().equals("$.source.split.strategy")
            && added.contains(SPLIT)
            && keys.remove(SPLIT) != null) {
          LOG.warn("The input is not paged: {}", fault.message());
        } else {
          throw refused;
        }
      }
    }
  }

  private static void warnOfOrder() {
    LOG.warn(
        "Each row is read once, but maps may not keep the query's order, which is not by columns"
            + " that it selects");
  }

  private static OrderedSource<?, ?> source(EndpointJob endpointJob) {
    return (OrderedSource<?, ?>) endpointJob.setting.source("jdbc");
  }

  /** A record's key is its row's number, so each split must know how many come before it. */
  @Override
  List<Long> sizes(EndpointJob endpointJob, TablePlan plan) throws IOException {
    if (plan.splits().size() == 1) {
      return super.sizes(endpointJob, plan);
    }
    return count(source(endpointJob), endpointJob.thaw(plan), plan);
  }

  private static <P extends Record, S extends Record> List<Long> count(
      OrderedSource<P, S> source, Run run, TablePlan plan) throws IOException {
    List<S> splits = new ArrayList<>();
    for (TablePlan.PlannedSplit split : plan.splits()) {
      splits.add(run.json().read(split.data(), source.splitType()));
    }
    return source.count(run.sourceKeys(), run.sourcePlan(source), splits, run.context());
  }
}
