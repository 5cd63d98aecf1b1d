package io.ladle.internal.cli.view;

import com.google.common.collect.ImmutableMap;
import io.ladle.Installation;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.format.Format;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Option;
import io.ladle.api.plugin.Installed;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.transform.Transform;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The JSON Schema of job files, from the keys that the extensions declare. */
public final class JobSchema {
  private static final Map<String, Object> TEXT = Map.of("type", "string");

  /** A variable may stand for any single value. */
  private static final Map<String, Object> VARIABLE = Map.of("$ref", "#/definitions/variable");

  /** The engine reads this key of {@code tables}, and no source declares it. */
  private static final Map<String, Object> EACH =
      ImmutableMap.of(
          "description",
              "For a table's name or a pattern: its own source keys, transforms and sink keys.",
          "type", "object",
          "additionalProperties",
              ImmutableMap.of(
                  "type",
                  "object",
                  "properties",
                  ImmutableMap.of(
                      "transforms",
                      Map.of("$ref", "#/properties/transforms"),
                      "sink",
                      Map.of("type", "object"))));

  private JobSchema() {}

  public static Map<String, Object> of(Installed all) {
    List<Option<?>> dialectKeys = new ArrayList<>();
    List<Option<?>> readKeys = new ArrayList<>();
    List<Option<?>> writeKeys = new ArrayList<>();
    all.ofKind(Dialect.class).forEach(dialect -> dialectKeys.addAll(dialect.sourceOptions()));
    for (Format format : all.ofKind(Format.class)) {
      readKeys.addAll(format.readOptions());
      writeKeys.addAll(format.writeOptions());
    }
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("$schema", TEXT);
    keys.put(
        "source", part(all.ofKind(Source.class), Map.of("jdbc", dialectKeys, "file", readKeys)));
    keys.put(
        "transforms",
        ImmutableMap.of("type", "array", "items", part(all.ofKind(Transform.class), Map.of())));
    keys.put("sink", part(all.ofKind(Sink.class), Map.of("file", writeKeys)));
    keys.putAll(properties(Installation.jobKeys()));
    return ImmutableMap.of(
        "$schema",
        "http://json-schema.org/draft-07/schema#",
        "title",
        "A Ladle job",
        "type",
        "object",
        "required",
        List.of("source", "sink"),
        "additionalProperties",
        false,
        "properties",
        keys,
        "definitions",
        Map.of("variable", ImmutableMap.of("type", "string", "pattern", "\\$\\{")));
  }

  /**
   * A source, sink or transform, whose {@code type} decides its keys.
   *
   * @param further by type, the keys that some dialect or format adds
   */
  private static Map<String, Object> part(
      List<? extends Configurable> extensions, Map<String, List<Option<?>>> further) {
    List<Object> cases = new ArrayList<>();
    for (Configurable extension : extensions) {
      List<Option<?>> added = further.getOrDefault(extension.name(), List.of());
      Map<String, Object> keys =
          new LinkedHashMap<>(Map.of("type", Map.of("description", extension.description())));
      keys.putAll(properties(Stream.concat(extension.options().stream(), added.stream()).toList()));
      cases.add(
          ImmutableMap.of(
              "if",
              ImmutableMap.of(
                  "required",
                  List.of("type"),
                  "properties",
                  Map.of("type", Map.of("const", extension.name()))),
              "then",
              object(keys, extension.options())));
    }
    List<String> names = extensions.stream().map(Configurable::name).toList();
    return ImmutableMap.of(
        "type",
        "object",
        "required",
        List.of("type"),
        "properties",
        Map.of("type", anyOf(Map.of("enum", names), VARIABLE)),
        "allOf",
        cases);
  }

  private static Map<String, Object> object(Map<String, Object> keys, List<Option<?>> options) {
    return ImmutableMap.of(
        "type",
        "object",
        "required",
        options.stream().filter(Option::isRequired).map(Option::name).toList(),
        "additionalProperties",
        false,
        "properties",
        keys);
  }

  /** Several formats may have a key of one name, each with values of its own. */
  private static Map<String, Object> properties(List<Option<?>> options) {
    Map<String, Set<Object>> forms = new LinkedHashMap<>();
    for (Option<?> option : options) {
      Map<String, Object> form = new LinkedHashMap<>(Map.of("description", option.help()));
      form.putAll(values(option));
      forms.computeIfAbsent(option.name(), name -> new LinkedHashSet<>()).add(form);
    }
    Map<String, Object> properties = new LinkedHashMap<>();
    forms.forEach(
        (name, all) ->
            properties.put(name, all.size() == 1 ? all.iterator().next() : anyOf(all.toArray())));
    return properties;
  }

  private static Map<String, Object> values(Option<?> option) {
    return switch (option.shape()) {
      case TEXT -> TEXT;
      case INTEGER -> anyOf(Map.of("type", "integer"), VARIABLE);
      case SIZE, QUANTITY -> Map.of("type", List.of("number", "string"));
      case FLAG -> anyOf(Map.of("type", "boolean"), VARIABLE);
      case CHOICE ->
          anyOf(
              Map.of("enum", option.choices().stream().map(JobSchema::asJson).toList()), VARIABLE);
      case TEXT_LIST -> ImmutableMap.of("type", List.of("array", "string"), "items", TEXT);
      case TEXT_MAP -> {
        Map<String, Object> map =
            ImmutableMap.of(
                "type",
                "object",
                "additionalProperties",
                Map.of("type", List.of("string", "number", "boolean")));
        yield option.choices().isEmpty() ? map : anyOf(map, Map.of("enum", option.choices()));
      }
      case GROUP -> {
        Map<String, Object> members = properties(option.members());
        if (option == TablePatterns.KEY) {
          members.put("each", EACH);
        }
        Map<String, Object> whole = object(members, option.members());
        Option<?> first = option.members().get(0);
        yield first.shape() == Option.Shape.INTEGER ? whole : anyOf(whole, values(first));
      }
    };
  }

  private static Map<String, Object> anyOf(Object... forms) {
    return Map.of("anyOf", List.of(forms));
  }

  private static Object asJson(String choice) {
    return choice.matches("true|false") ? Boolean.valueOf(choice) : choice;
  }
}
