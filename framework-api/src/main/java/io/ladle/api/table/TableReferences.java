package io.ladle.api.table;

import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.TableName;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code ${table}} and {@code ${schema}} in a sink's keys. */
public final class TableReferences {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(table|schema)}");

  private TableReferences() {}

  /** A text with its references replaced by a table's names, each made safe for its place. */
  public static String fill(String template, TableName table, UnaryOperator<String> escape) {
    return REFERENCE
        .matcher(template)
        .replaceAll(
            reference -> {
              String name = reference.group(1).equals("table") ? table.name() : table.schema();
              if (name == null) {
                throw new InvalidJobException(
                    "$.sink", "${schema} stands for nothing, since " + table + " has no schema");
              }
              return Matcher.quoteReplacement(escape.apply(name));
            });
  }

  /** The refusal of a job in which two tables have one target. */
  public static InvalidJobException collision(TableName one, TableName other) {
    return new InvalidJobException(
        "$.sink",
        "%s and %s would go to the same place; name each target with %s"
            .formatted(
                one,
                other,
                one.name().equals(other.name()) ? "${schema} and ${table}" : "${table}"));
  }
}
